import { createRequire, SourceMap } from "node:module";
import { dirname, resolve } from "node:path";
import { runInThisContext } from "node:vm";
import { describeError } from "@hooks/core/runtime";
import { shown } from "../files.ts";
import { UserError } from "../user-error.ts";
import { type Bundle, WORKING_DIRECTORY } from "./bundle.ts";

const SCRIPT_NAME = "hooks-bundle";

/** The place in the user's own files, if there is one, where an error was thrown. */
function placeOf(error: unknown, { sourceMap }: Bundle, ownFiles: readonly string[]): string | undefined {
  const map = new SourceMap(JSON.parse(sourceMap));
  for (const [, line, column] of String(Object(error).stack).matchAll(
    new RegExp(`${SCRIPT_NAME}:(\\d+):(\\d+)`, "g"),
  )) {
    const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
    if (!("originalSource" in entry)) continue;
    const file = resolve(WORKING_DIRECTORY, decodeURIComponent(entry.originalSource));
    if (ownFiles.includes(file)) return `${shown(file)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  }
  return undefined;
}

/**
 * Runs a bundle's `load()` in this process, and returns the default export of what it loads.
 * `siblings` holds the code of the files that it may load later, by name.
 */
export async function evaluate(
  compiled: Bundle,
  siblings: ReadonlyMap<string, Bundle>,
  filename: string,
  ownFiles: readonly string[],
): Promise<unknown> {
  const loaded = new Map<string, unknown>();
  const run = (code: string, scriptName: string): unknown => {
    const module = { exports: {} };
    runInThisContext(code, scriptName)(module, requireForBundle, filename, dirname(filename));
    return module.exports;
  };
  const requireForBundle = (id: string): unknown => {
    const sibling = siblings.get(id.replace("./", ""));
    if (!loaded.has(id)) loaded.set(id, sibling ? run(sibling.code, id) : createRequire(filename)(id));
    return loaded.get(id);
  };
  // What the user's code prints must not mix with `--json` output, and an exit must not pass for success.
  const [write, exit] = [process.stdout.write, process.exit];
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.exit = (): never => {
    throw new Error("process.exit was called while the config loaded. Remove the call");
  };
  const load = async (code: string, scriptName: string): Promise<unknown> =>
    (await (run(code, scriptName) as { load(): Promise<{ default: unknown }> }).load()).default;
  try {
    return await load(compiled.code, filename);
  } catch (error) {
    // Only the code that the source map describes can say where the error is.
    const mapped = await load(compiled.mappedCode, SCRIPT_NAME).catch((again: unknown) => again);
    throw new UserError(
      `${placeOf(mapped, compiled, ownFiles) ?? shown(ownFiles[0] ?? filename)}: ${describeError(error)}`,
    );
  } finally {
    [process.stdout.write, process.exit] = [write, exit];
  }
}
