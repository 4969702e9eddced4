// Scripted hooks of the five types. Each appends its id to ~/ran, and text to be traced is a word like SAY_one.
import { join } from "node:path";

const asText = (output) => (typeof output === "string" ? output : JSON.stringify(output));
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export const HANG = "sleep 60";
export const HTTP = "http://127.0.0.1:PORT";
export const MCP_SERVER = { command: process.execPath, args: [join(import.meta.dirname, "mcp-server.mjs")] };

export function sh(id, script = ":", fields = {}) {
  return { type: "command", command: `echo ${id} >> "$HOME/ran"; ${script}`, ...fields };
}

export function prints(output, exitCode = 0, fields = {}, id = "a") {
  return sh(id, `printf %s ${quoted(asText(output))}; echo SAY_stderr >&2; exit ${exitCode}`, fields);
}

/** An exec-form hook that records its arguments. */
export function exec(...args) {
  return { type: "command", command: "sh", args: ["-c", 'echo "$*" >> "$HOME/ran"', "sh", ...args] };
}

export function http(output, { status = 200, hang = false, ...fields } = {}) {
  const script = Buffer.from(JSON.stringify({ body: asText(output), status, hang })).toString("hex");
  return { type: "http", url: `${HTTP}/${script}`, ...fields };
}

export function mcp(output, fields = {}, input = {}) {
  return {
    type: "mcp_tool",
    server: "scripted",
    tool: "hook",
    input: { id: "mcp", text: asText(output), ...input },
    ...fields,
  };
}

/** The scripted API answers with `reply`. */
export function model(type, reply, fields = {}) {
  return { type, prompt: `REPLY_${Buffer.from(asText(reply)).toString("hex")} $ARGUMENTS`, ...fields };
}

export function specific(event, fields) {
  return { hookSpecificOutput: { hookEventName: event, ...fields } };
}

export function permission(decision, event = "PreToolUse") {
  return specific(event, { permissionDecision: decision, permissionDecisionReason: `SAY_${decision}` });
}

export const BLOCK = { decision: "block", reason: "SAY_block" };
export const CLOSED = { onFailure: "block" };
export const NOT_OK = { ok: false, reason: "SAY_model" };

export function on(event, ...hooks) {
  return { hooks: { [event]: hooks.map((hook) => (hook.hooks ? hook : { hooks: [hook] })) } };
}

export function matching(matcher, ...hooks) {
  return { matcher, hooks };
}
