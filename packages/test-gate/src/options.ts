import { z } from "@hooks/core";

export interface Options {
  /** A shell command, run at the project's root. By default it is worked out from the project's files. */
  readonly command?: string;
  /** How many times in a row failures go back to Claude. */
  readonly retries: number;
  /** In seconds. */
  readonly timeout: number;
}

export function optionsSchema(): z.ZodMiniType<Options, Partial<Options>> {
  return z.strictObject({
    command: z.optional(z.string().check(z.minLength(1))),
    // The client itself stops continuing a turn after 8 times.
    retries: z._default(z.int().check(z.gte(0), z.lte(7)), 1),
    timeout: z._default(z.number().check(z.positive(), z.lte(570)), 300),
  });
}
