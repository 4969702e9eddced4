import { ask, type Context, type Verdict } from "@hooks/core";
import { analyzeToolCall, describeProblem, type ShellToolCall } from "@hooks/shell";
import type { Options } from "./options.ts";

/** Most commands change nothing, and are let through before any of the judging code loads. */
export async function guard(call: ShellToolCall, ctx: Context<Options>): Promise<Verdict<"deny" | "ask"> | undefined> {
  const analysis = await analyzeToolCall(call, ctx);
  const [problem] = analysis.problems;
  if (problem) return ask(describeProblem("rm-guard", problem));
  return analysis.effects.length > 0 ? (await import("./judge.ts")).judge(analysis, ctx) : undefined;
}
