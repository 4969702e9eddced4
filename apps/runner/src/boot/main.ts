// The file that Claude Code starts. Node compiles it from scratch every time, so it only loads the rest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { Launch } from "../command/launch.ts";
import { runnerFiles } from "../layout.ts";
import { cacheFileFor, readCache, writeCache } from "./code-cache.ts";

const pendingCaches: (() => void)[] = [];
const loaded = new Map<string, unknown>();

/** A compiled file is one function expression. */
function load(name: string): unknown {
  const filename = join(__dirname, name);
  const source = readFileSync(filename);
  const cacheFile = cacheFileFor(filename + process.argv.slice(2).join());
  const cachedData = cacheFile ? readCache(cacheFile, source) : undefined;
  const script = new Script(source.toString(), { filename, cachedData });
  if (cacheFile && (!cachedData || script.cachedDataRejected)) {
    pendingCaches.push(() => writeCache(cacheFile, source, script.createCachedData()));
  }
  const compiled = { exports: {} };
  script.runInThisContext()(compiled, requireForRunner, filename, __dirname);
  return compiled.exports;
}

let adaptBuiltin: (id: string, builtin: unknown) => unknown = (_id: string, builtin: unknown): unknown => builtin;

function requireForRunner(id: string): unknown {
  if (!loaded.has(id)) loaded.set(id, id.startsWith("./") ? load(id) : adaptBuiltin(id, require(id)));
  return loaded.get(id);
}

const launch: Launch = {
  directory: __dirname,
  args: process.argv.slice(2),
  adaptBuiltins(adapt: typeof adaptBuiltin): void {
    adaptBuiltin = adapt;
    loaded.clear();
  },
  saveCaches(): void {
    for (const save of pendingCaches.splice(0)) save();
  },
};

(load(runnerFiles.handlers) as { main(launch: Launch): void }).main(launch);
