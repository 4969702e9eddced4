import { ask, type Context, type Verdict } from "@hooks/core";
import { analyzeToolCall, describeProblem, type Invocation, parseGitCall, type ShellToolCall } from "@hooks/shell";
import { resetsHard } from "./rebase-steps.ts";

const HARMLESS =
  "  status diff log show add commit fetch pull merge rebase cherry-pick revert grep blame rev-parse rev-list ls-files ls-tree ls-remote remote config clone init tag mv apply am describe shortlog check-ignore cat-file merge-base for-each-ref show-ref symbolic-ref bisect format-patch archive diff-tree diff-index name-rev notes fsck count-objects help version lfs range-diff cherry bundle hash-object update-index sparse-checkout ";

/** Any other subcommand may be an alias, which only git can tell. */
function mayLoseWork({ program, args, cwd }: Invocation): boolean {
  if (program !== "git") return false;
  const call = parseGitCall(args, cwd);
  return !HARMLESS.includes(` ${call.subcommand} `) || (call.subcommand === "rebase" && resetsHard(call));
}

/** Most commands are let through before any of the judging code loads. */
export async function guard(call: ShellToolCall, ctx: Context): Promise<Verdict<"ask"> | undefined> {
  const analysis = await analyzeToolCall(call, ctx);
  const [problem] = analysis.problems;
  if (problem) return ask(describeProblem("git-guard", problem));
  const positions = analysis.invocations.flatMap((invocation, position) => (mayLoseWork(invocation) ? [position] : []));
  const concerns = positions.length > 0 ? await (await import("./judge.ts")).concernsOf(analysis, positions, ctx) : [];
  return concerns.length > 0 ? ask(`git-guard: ${concerns.slice(0, 3).join(" ")}`) : undefined;
}
