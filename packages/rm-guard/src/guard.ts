import { ask, type Context, type Verdict } from "@hooks/core";
import { analyzeToolCall, describeProblem, type Effect, inspect, type ShellToolCall } from "@hooks/shell";
import type { Options } from "./options.ts";

/** Such as `> /tmp/test.log`, the commonest change of all. */
function writesTempFile({ kind, target: { value } }: Effect): boolean {
  const isWrite = kind === "overwrite" || kind === "create";
  return (
    isWrite && value.startsWith("/tmp/") && value.lastIndexOf("/") === 4 && !inspect(value, false)?.isSymbolicLink()
  );
}

/** Most commands change nothing, and are let through before any of the judging code loads. */
export async function guard(call: ShellToolCall, ctx: Context<Options>): Promise<Verdict<"deny" | "ask"> | undefined> {
  const analysis = await analyzeToolCall(call, ctx);
  const [problem] = analysis.problems;
  if (problem) return ask(describeProblem("rm-guard", problem));
  return analysis.effects.every(writesTempFile) ? undefined : (await import("./judge.ts")).judge(analysis, ctx);
}
