// The file that Claude Code starts. Node compiles it from scratch every time, so it only loads the rest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { Launch } from "../command/launch.ts";
import { runnerFiles } from "../layout.ts";
import { cacheFileFor, readCache, writeCache } from "./code-cache.ts";

const cacheSavers: (() => void)[] = [];
const loaded = new Map<string, unknown>();
const now = process.hrtime.bigint;

/** A compiled file is one function expression. */
function load(name: string): unknown {
  const start = now();
  const filename = join(__dirname, name);
  const source = readFileSync(filename);
  const cacheFile = cacheFileFor(filename + process.argv.slice(2).join());
  const cachedData = cacheFile ? readCache(cacheFile, source) : undefined;
  const script = new Script(source.toString(), { filename, cachedData });
  const ready = now();
  cacheSavers.push(() => {
    const cachedLength = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);
    // A cache holds only the functions that have run. When running took longer than loading, others were probably
    // compiled on the way. Runs that needed a second file are the rare kind, and would only bloat it for the rest.
    // Finding out costs a millisecond, so only some runs do.
    const mayHaveGrown = cacheSavers.length === 1 && now() - ready > ready - start && Math.random() < 0.2;
    if (!cacheFile || (cachedLength > 0 && !mayHaveGrown)) return;
    const code = script.createCachedData();
    if (code.length > cachedLength * 1.01) writeCache(cacheFile, source, code);
  });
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
    for (const save of cacheSavers) save();
  },
};

(load(runnerFiles.handlers) as { main(launch: Launch): void }).main(launch);
