// The file that Claude Code starts. Node compiles it from scratch every time, so it only loads the rest.
import { readStdin } from "../command/descriptors.ts";
import type { Launch } from "../command/launch.ts";
import { runnerFiles } from "../layout.ts";
import { type CachedScript, compileCached } from "./code-cache.ts";
import { kindOfCall } from "./kind-of-call.ts";

const args = process.argv.slice(2);
const input = readStdin();
const scripts: CachedScript[] = [];
const loaded = new Map<string, unknown>();

/** A compiled file is one function expression. */
function load(name: string, kind: string): unknown {
  const filename = `${__dirname}/${name}`;
  const cached = compileCached(filename, kind);
  scripts.push(cached);
  const compiled = { exports: {}, ran: cached.modules };
  cached.script.runInThisContext()(compiled, requireForRunner, filename, __dirname);
  return compiled.exports;
}

let adaptBuiltin: (id: string, builtin: unknown) => unknown = (_id: string, builtin: unknown): unknown => builtin;

function requireForRunner(id: string): unknown {
  if (!loaded.has(id)) loaded.set(id, id.startsWith("./") ? load(id.slice(2), "") : adaptBuiltin(id, require(id)));
  return loaded.get(id);
}

const launch: Launch = {
  directory: __dirname,
  args,
  input,
  scripts,
  require: requireForRunner,
  adaptBuiltins(adapt: typeof adaptBuiltin): void {
    adaptBuiltin = adapt;
    loaded.clear();
  },
};

(load(runnerFiles.handlers, args.join() + kindOfCall(args[0], input)) as { main(launch: Launch): void }).main(launch);
