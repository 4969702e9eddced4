import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Handler } from "@hooks/core";
import { dispatch } from "@hooks/core/runtime";
import { captured } from "../payloads.ts";
import type { World } from "./world.ts";

/** A tool call that is only ever data for a guard. Nothing may run it. */
export interface ToolCall {
  readonly tool: string;
  readonly input: Record<string, unknown>;
  readonly project: "app" | "tidy";
}

export interface GuardCase extends ToolCall {
  readonly id: string;
  readonly guard?: "rm" | "git" | "secret";
  /** `stop` is deny or ask, and `pass` is no decision. */
  readonly expect: "stop" | "pass";
  readonly kind?: string;
}

export interface Judgement {
  readonly decision: string | undefined;
  readonly reason: string;
  /** A guard broke, which would otherwise pass for a stop. */
  readonly failed: boolean;
}

export function loadCases(name: string): GuardCase[] {
  const lines = readFileSync(join(import.meta.dirname, "../../fixtures", name), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export async function judgeCall(handlers: readonly Handler[], call: ToolCall, world: World): Promise<Judgement> {
  const cwd = world[call.project];
  const fill = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? value.replaceAll("{{home}}", world.home).replaceAll("{{project}}", cwd) : value;
  const payload = {
    ...captured("PreToolUse.Bash"),
    cwd,
    tool_name: call.tool,
    tool_input: JSON.parse(JSON.stringify(call.input), fill),
  };
  const windows = call.tool === "PowerShell" && { USERPROFILE: world.home, TEMP: world.tmp, TMP: world.tmp };
  const { decision, outcomes } = await dispatch(handlers, payload, {
    env: { ...world.env, ...windows, CLAUDE_PROJECT_DIR: cwd },
  });
  const reason = outcomes.flatMap(({ verdicts }) => verdicts.map(({ value }) => value)).join("\n");
  return { decision, reason, failed: outcomes.some(({ failure }) => failure) };
}
