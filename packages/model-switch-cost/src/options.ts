import { z } from "@hooks/core";

export interface Options {
  /** A switch that is estimated to cost more needs the user's consent. */
  readonly confirmAboveUsd?: number;
  /** A switch that is estimated to cost more is refused. */
  readonly denyAboveUsd?: number;
  /** A switch to any other model is refused. */
  readonly allowModels?: readonly string[];
  /** A switch to one of these is refused, also when `allowModels` names it. */
  readonly denyModels?: readonly string[];
  /** Text for Claude after a switch, by model name. */
  readonly guidance?: Readonly<Record<string, string>>;
  /** Also report the switches that Claude Code makes itself, such as a fallback. */
  readonly reportAutomatic?: boolean;
}

export function optionsSchema(): z.ZodMiniType<Options, Options> {
  const dollars = z.optional(z.number().check(z.gte(0)));
  const text = z.string().check(z.minLength(1));
  return z.strictObject({
    confirmAboveUsd: dollars,
    denyAboveUsd: dollars,
    allowModels: z.optional(z.array(text).check(z.minLength(1))),
    denyModels: z.optional(z.array(text)),
    guidance: z.optional(z.record(text, text)),
    reportAutomatic: z.optional(z.boolean()),
  });
}
