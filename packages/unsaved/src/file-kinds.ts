import { basename, sep } from "node:path";

/** Only tools write to these, so neither git nor the disk needs asking. */
const CACHES = new Set(
  (
    "node_modules bower_components _cacache __pycache__ .venv .pytest_cache .mypy_cache .ruff_cache .tox .nox .turbo " +
    ".next .nuxt .svelte-kit .parcel-cache .gradle .nyc_output .vite .astro .angular .docusaurus .dart_tool .hypothesis " +
    ".ipynb_checkpoints .pnpm-store .eggs DerivedData __MACOSX"
  ).split(" "),
);
/** Usually build output, though some projects keep sources under these names. */
const OUTPUTS =
  /^(dist|build|out|obj|target|coverage|htmlcov|venv|\.cache|\.output|\.build|_build|_site|storybook-static|playwright-report|test-results|cmake-build-.+)$/;
const LEFTOVERS =
  /(\.(log(\.\d+)?|tmp|pid|pyc|pyo|o|class|tsbuildinfo|sw[op]|orig|rej)|~|^\.DS_Store|^Thumbs\.db|^\.eslintcache|^\.coverage|^nohup\.out)$/;
const PRECIOUS =
  /^\.env(rc|[.-].+)?$|\.(env|key|pem|p8|p12|pfx|jks|keystore|sqlite3?|db|duckdb|kdbx|tfstate|tfvars)$|^id_(rsa|dsa|ecdsa|ed25519)$|^(\.?secrets?|credentials)(\.(json|ya?ml|toml))?$|^\.dev\.vars$|^PG_VERSION$/;
/** A template, or a database that tests make. */
const REPLACEABLE =
  /\.(example|sample|template|dist)$|(^|[._-])(test|tmp|temp|cache)([._-].*)?\.(sqlite3?|db)$|^Thumbs\.db$/;

/** Like `isWithin`, for normalised paths and many calls. */
export function holds(directory: string, path: string): boolean {
  return (
    path.startsWith(directory) &&
    (path.length === directory.length || path[directory.length] === sep || directory.endsWith(sep))
  );
}

function firstSegmentMatching(matches: (name: string) => boolean, root: string, path: string): string | undefined {
  const segments = holds(root, path) ? path.slice(root.length).split(sep) : [];
  const index = segments.findIndex(matches);
  return index < 0 ? undefined : root + segments.slice(0, index + 1).join(sep);
}

export function isCache(root: string, path: string): boolean {
  return (
    firstSegmentMatching((name) => CACHES.has(name) || name.slice(1).endsWith(".egg-info"), root, path) !== undefined
  );
}

/** The directory with a build output's name that `path` is in, or is. */
export function outputDirectoryOf(root: string, path: string): string | undefined {
  return firstSegmentMatching((name) => OUTPUTS.test(name), root, path);
}

export function isLeftover(path: string): boolean {
  return LEFTOVERS.test(basename(path));
}

/** Ignored by git on purpose, and not rebuilt by anything: secrets and databases. */
export function isPrecious(path: string): boolean {
  return PRECIOUS.test(basename(path)) && !REPLACEABLE.test(basename(path));
}
