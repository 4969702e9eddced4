import { defineHandler } from "@hooks/core";
import { type Options, optionsSchema } from "./options.ts";

export type { Options };

/**
 * Sends a desktop notification when Claude needs input, finishes a long turn or fails.
 *
 * @example
 * notify({ longTurnSeconds: 120 });
 */
export default defineHandler({
  name: "notify",
  description: "sends a desktop notification when Claude needs input, finishes a long turn or fails",
  options: optionsSchema,
  on: {
    Notification: {
      matcher:
        "permission_prompt|idle_prompt|elicitation_dialog|elicitation_url_dialog|agent_needs_input|quota_auto_resume_stale|quota_auto_resume_disabled",
      run: async (event, ctx) => (await import("./events.ts")).onNotification(event, ctx),
    },
    UserPromptSubmit: { run: async (event, ctx) => (await import("./events.ts")).onPrompt(event, ctx) },
    Stop: { run: async (event, ctx) => (await import("./events.ts")).onStop(event, ctx) },
    StopFailure: { run: async (event, ctx) => (await import("./events.ts")).onFailure(event, ctx) },
  },
});
