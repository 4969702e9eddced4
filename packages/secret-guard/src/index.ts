import { type Context, defineHandler, type Verdict } from "@hooks/core";
import type { ToolCall } from "./guard.ts";
import { type Options, optionsSchema } from "./options.ts";

async function run(call: ToolCall, ctx: Context<Options>): Promise<Verdict<"ask"> | undefined> {
  return (await import("./guard.ts")).guard(call, ctx);
}

export type { Options };

/**
 * Keeps secret files out of the conversation.
 *
 * @example
 * secretGuard({ protect: ["config/production.yml"], exempt: [".env.development"] });
 */
export default defineHandler({
  name: "secret-guard",
  description: "keeps secret files out of the conversation",
  guard: true,
  options: optionsSchema,
  on: {
    PreToolUse: { matcher: "Bash|PowerShell|Monitor|Read|Grep", run },
    PreSkillShellCommand: { matcher: "Bash|PowerShell", run },
  },
});
