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
    PreToolUse: {
      matcher: "Bash|PowerShell|Monitor|Write",
      run: async (event, ctx) =>
        event.tool_name === "Write"
          ? (await import("./session.ts")).noteMade([event.tool_input?.file_path], ctx)
          : run(event, ctx),
    },
    PreSkillShellCommand: { matcher: "Bash|PowerShell", run },
    SessionStart: { run: async (_event, { env }) => (await import("./copies.ts")).expireCopies(env) },
    DirectoryAdded: { run: async ({ directory }, ctx) => (await import("./session.ts")).noteAdded(directory, ctx) },
  },
});
