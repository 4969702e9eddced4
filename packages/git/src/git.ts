import type { Context } from "@hooks/core";

export type GitContext = Pick<Context, "exec">;

/** These would point git at another repository than the one around the directory. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_COMMON_DIR: undefined };

/** A partial clone fetches what it lacks. Older versions know only the second of these, which outranks any setting. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" } as const;

/** Asks git a question without taking a lock or starting a monitor. Throws if git cannot answer. */
export async function git(ctx: GitContext, cwd: string, args: readonly string[]): Promise<string> {
  const options = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"];
  const env = { ...UNSET, ...OFFLINE };
  const { stdout, stderr, exitCode, failure } = await ctx.exec("git", [...options, ...args], { cwd, env });
  if (exitCode !== 0) throw new Error(`git ${args[0]} failed: ${failure ?? stderr.trim().split("\n")[0]}`);
  return stdout;
}

/** Splits the output of a `-z` option. */
export function records(output: string): string[] {
  return output.split("\0").filter(Boolean);
}
