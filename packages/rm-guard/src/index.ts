import { type Context, defineHandler, type Verdict } from "@hooks/core";
import type { ShellToolCall } from "@hooks/shell";
import { type Options, optionsSchema } from "./options.ts";

async function run(call: ShellToolCall, ctx: Context<Options>): Promise<Verdict<"deny" | "ask"> | undefined> {
  return (await import("./guard.ts")).guard(call, ctx);
}

export type { Options };

/**
 * Stops deletions that would lose work.
 *
 * @example
 * rmGuard({ protect: ["data/**"] });
 */
export default defineHandler({
  name: "rm-guard",
  description: "stops deletions that would lose work",
  guard: true,
  options: optionsSchema,
  on: {
    PreToolUse: { matcher: "Bash|Monitor", run },
    PreSkillShellCommand: { matcher: "Bash", run },
  },
});
