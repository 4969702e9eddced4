import { ask, type Context, type Verdict } from "@hooks/core";
import { analyzeToolCall, type ShellToolCall } from "@hooks/shell";
import { deletionsOf } from "./deletions.ts";
import type { Options } from "./options.ts";

/** Most commands delete nothing, and are let through before any of the judging code loads. */
export async function guard(call: ShellToolCall, ctx: Context<Options>): Promise<Verdict<"deny" | "ask"> | undefined> {
  const { invocations, problems } = analyzeToolCall(call, ctx);
  const deletions = invocations.flatMap(deletionsOf);
  const verdict = deletions.length > 0 ? await (await import("./judge.ts")).judge(deletions, ctx) : undefined;
  if (verdict || problems.length === 0) return verdict;
  return ask(`rm-guard could not check this command, because ${problems[0]}. A simpler command can be checked.`);
}
