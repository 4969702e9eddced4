import { defineHandler } from "@hooks/core";
import { type Options, optionsSchema } from "./options.ts";

export type { Options };

/**
 * Reports what a model switch or a cold resume costs. It is no guard, so its own failure lets the switch through.
 *
 * @example
 * modelSwitchCost({ confirmAboveUsd: 1, denyModels: ["opus"] });
 */
export default defineHandler({
  name: "model-switch-cost",
  description: "reports what a model switch or a cold resume costs",
  remote: true,
  options: optionsSchema,
  on: {
    PreModelSwitch: { run: async (event, ctx) => (await import("./events.ts")).beforeSwitch(event, ctx.options) },
    PostModelSwitch: { run: async (event, ctx) => (await import("./events.ts")).afterSwitch(event, ctx.options) },
    SessionStart: {
      matcher: "resume|fork",
      run: async (event) => (await import("./events.ts")).onResume(event),
    },
  },
});
