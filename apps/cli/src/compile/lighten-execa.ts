// Some of what execa does when it loads serves features that a hook never uses. None of these edits changes its
// behaviour, and one that no longer matches a later version only leaves it slower.

/** Imports of one function, whose module can wait until that function is called. */
const SELDOM_CALLED = /^import \{(defaultVerboseFunction|serialize)\} from ('\.\/default\.js'|'node:v8');$/m;
/** esbuild copies every property of `process` for each such import. */
const PROCESS_IMPORT = /^import process from 'node:process';$/m;
/** Only human-signals' other table is used. Marked as pure, this one is left out. */
const UNUSED_TABLE = /(?<=^export const signalsByNumber=)(?=getSignalsByNumber\(\))/m;

export function isPartOfExeca(path: string): boolean {
  return /node_modules[\\/](execa|human-signals|npm-run-path)[\\/]/.test(path);
}

export function lightened(source: string): string {
  return source
    .replace(SELDOM_CALLED, "const $1 = (...args) => require($2).$1(...args);")
    .replace(PROCESS_IMPORT, "")
    .replace(UNUSED_TABLE, "/* @__PURE__ */");
}
