// The file that Claude Code starts. Node compiles it from scratch every time, so it only loads the rest.
import { readStdin } from "../command/descriptors.ts";
import type { Launch } from "../command/launch.ts";
import { runnerFiles } from "../layout.ts";
import { type CachedScript, compileCached } from "./cached-script.ts";

const args = process.argv.slice(2);
const input = readStdin();
const scripts: CachedScript[] = [];
const loaded = new Map<string, unknown>();

/** Commands and edits run different code. A wrong guess only picks a slower cache. */
function toolFamily(): string {
  const tool = input?.substr(input.indexOf('"tool_name":"') + 13, 5);
  return tool === "Write" || tool === 'Edit"' ? "edit" : tool === 'Read"' ? "read" : "";
}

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
  adaptBuiltins(adapt: typeof adaptBuiltin): void {
    adaptBuiltin = adapt;
    loaded.clear();
  },
  saveCaches(answered: boolean): void {
    // Most tool calls pass in silence, with no program run. Other events are too varied to have a usual run.
    const isRare = args[0] === "PreToolUse" && (answered || scripts.length > 1);
    for (const [index, { learn }] of scripts.entries()) learn(isRare && index === 0);
  },
};

(load(runnerFiles.handlers, args.join() + toolFamily()) as { main(launch: Launch): void }).main(launch);
