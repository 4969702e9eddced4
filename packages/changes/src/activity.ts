import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Context } from "@hooks/core";
import type { HookInput } from "@hooks/protocol";
import { readText, realPath } from "./paths.ts";

/** What one agent did in one batch of tool calls. Times are in milliseconds since the epoch. */
export interface Batch {
  readonly end: number;
  /** Empty for the main conversation. */
  readonly agent: string;
  readonly root: string;
  readonly written: readonly string[];
  /** The first call that may have changed any file. */
  readonly command?: { readonly id: string; readonly transcript: string; readonly background: boolean };
}

type Entry = Batch | "stopped";
type ToolCall = Pick<HookInput<"PostToolBatch">["tool_calls"][number], "tool_name" | "tool_input" | "tool_response">;

const PATH_FIELDS: Readonly<Record<string, string>> = {
  Write: "file_path",
  Edit: "file_path",
  MultiEdit: "file_path",
  NotebookEdit: "notebook_path",
};
export const COMMAND_TOOLS: RegExp = /^(Bash|PowerShell|Monitor)$|^mcp__/;
const REFUSALS = ["<tool_use_error>", "The user doesn't want to ", "Permission for this ", "Permission to use "];

function logOf(ctx: Context): string {
  return join(ctx.state.directory, "activity.v1.jsonl");
}

/** Appending lets parallel agents share one log. */
function append(ctx: Context, entry: Entry): void {
  const log = logOf(ctx);
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  appendFileSync(log, `\n${JSON.stringify(entry)}`, { mode: 0o600 });
}

function entries(ctx: Context): Entry[] {
  return (readText(logOf(ctx)) ?? "").split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      // A line that a killed process left unfinished.
      return [];
    }
  });
}

function field({ tool_input }: ToolCall, name: string): unknown {
  return (tool_input as Record<string, unknown> | undefined)?.[name];
}

function wasRefused({ tool_response }: ToolCall): boolean {
  return typeof tool_response === "string" && REFUSALS.some((start) => tool_response.startsWith(start));
}

/** The real path of the file that a call names for writing. */
export function writtenFile(call: ToolCall, cwd: string): string | undefined {
  const path = field(call, PATH_FIELDS[call.tool_name] ?? "");
  return typeof path === "string" && !wasRefused(call) ? realPath(resolve(cwd, path)) : undefined;
}

/** Notes a batch and returns the files that its tools wrote. A batch that only read touches no file. */
export function recordBatch(event: HookInput<"PostToolBatch">, ctx: Context): string[] {
  const written = [...new Set(event.tool_calls.flatMap((call) => writtenFile(call, ctx.cwd) ?? []))];
  const commands = event.tool_calls.filter(({ tool_name }) => COMMAND_TOOLS.test(tool_name));
  if (written.length === 0 && commands.length === 0) return [];
  const { agent_id: agent = "", transcript_path: main = "" } = event;
  const command = commands[0] && {
    id: commands[0].tool_use_id,
    transcript: agent ? `${main.replace(/\.jsonl$/, "")}/subagents/agent-${agent}.jsonl` : main,
    background: commands.some((call) => call.tool_name === "Monitor" || field(call, "run_in_background") === true),
  };
  // Date.now() rounds down, and files' times are finer.
  append(ctx, { end: Date.now() + 1, agent, root: ctx.projectDir, written, command });
  return written;
}

export function batches(ctx: Context): Batch[] {
  return entries(ctx).filter((entry) => entry !== "stopped");
}

/** Says that the turn's changes have been dealt with, so that the next prompt starts afresh. */
export function endTurn(ctx: Context): void {
  append(ctx, "stopped");
}

/** False when a turn is still open, because it was interrupted or because the prompt came in the middle of it. */
export function forgetEndedTurn(ctx: Context): boolean {
  if ((entries(ctx).at(-1) ?? "stopped") !== "stopped") return false;
  rmSync(logOf(ctx), { force: true });
  return true;
}
