import { z } from "@hooks/core";

const FORMS = ["auto", "osc9", "osc99", "osc777", "bell", "none"] as const;

export interface Options {
  /** A turn that takes at least this long is announced when it ends. */
  readonly longTurnSeconds: number;
  /** The sequence that the terminal understands. */
  readonly terminal: (typeof FORMS)[number];
  /** The name of the environment variable that holds a webhook's URL. */
  readonly webhookEnv: string;
}

export function optionsSchema(): z.ZodMiniType<Options, Partial<Options>> {
  const variable = z.string().check(z.regex(/^[a-z_]\w*$/i, "expected the name of an environment variable, not a URL"));
  return z.strictObject({
    longTurnSeconds: z._default(z.number().check(z.gte(0)), 30),
    terminal: z._default(z.enum(FORMS), "auto"),
    webhookEnv: z._default(variable, "HOOKS_NOTIFY_WEBHOOK"),
  });
}
