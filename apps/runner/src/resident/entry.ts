// The file that Claude Code starts as an MCP server, and that the server starts again for each of its threads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { isMainThread } from "node:worker_threads";
import { residentFiles } from "../layout.ts";
import type { Host } from "./messages.ts";

const modules = new Map<string, { exports: unknown }>();
let adaptBuiltin = (_id: string, builtin: unknown): unknown => builtin;
const builtins = new Map<string, unknown>();

/** A compiled file is one function expression. */
function load(name: string): unknown {
  const filename = join(__dirname, name);
  const known = modules.get(filename);
  if (known) return known.exports;
  const compiled = { exports: {} };
  runInThisContext(readFileSync(filename, "utf8"), filename)(compiled, requireForRunner, filename, __dirname);
  modules.set(filename, compiled);
  return compiled.exports;
}

function requireForRunner(id: string): unknown {
  if (id.startsWith("./")) return load(id);
  if (!builtins.has(id)) builtins.set(id, adaptBuiltin(id, require(id)));
  return builtins.get(id);
}

const host: Host = {
  directory: __dirname,
  load,
  adaptBuiltins(adapt: typeof adaptBuiltin): void {
    adaptBuiltin = adapt;
    builtins.clear();
  },
};

(load(isMainThread ? residentFiles.server : residentFiles.thread) as { main(host: Host): void }).main(host);
