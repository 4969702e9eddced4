import { z } from "@hooks/core";
import type { Step, Tool } from "./tool.ts";

export interface Options {
  /** More tools. One with the name of a built-in tool replaces it. */
  readonly tools: readonly Tool[];
  /** Names of tools never to run. */
  readonly disable: readonly string[];
  readonly format: boolean;
  /** Apply the linters' own fixes at Stop, to files with new findings. */
  readonly fixOnStop: boolean;
  /** Seconds for each run of a tool. */
  readonly timeout: number;
}

function callback<Type>(): z.ZodMiniType<Type, Type> {
  return z.custom<Type>((value) => typeof value === "function", "expected a function");
}

function toolSchema(): z.ZodMiniType<Tool, Tool> {
  const name = z.string().check(z.minLength(1));
  const pattern = z.optional(z.custom<RegExp>((value) => value instanceof RegExp, "expected a regular expression"));
  const step = z.optional(
    z.strictObject({
      args: z.union([z.array(z.string()), callback<Exclude<Step["args"], readonly string[]>>()]),
      unless: z.optional(callback<NonNullable<Step["unless"]>>()),
      read: z.optional(callback<NonNullable<Step["read"]>>()),
    }),
  );
  const contains = z.optional(z.union([pattern, callback<(text: string) => boolean>()]));
  const config = z.union([name, z.strictObject({ file: name, contains, shared: z.optional(z.boolean()) })]);
  return z.strictObject({
    name,
    program: z.optional(name),
    binaries: z.optional(callback<NonNullable<Tool["binaries"]>>()),
    extensions: z.array(name),
    shebang: pattern,
    configs: z.array(config).check(z.minLength(1)),
    env: z.optional(z.record(name, z.string())),
    format: step,
    lint: step,
    fix: step,
    unused: pattern,
  });
}

export function optionsSchema(): z.ZodMiniType<Options, Partial<Options>> {
  const { tools, disable, format, fixOnStop, timeout } = optionsSchema.defaults();
  return z.strictObject({
    // Building it takes a millisecond or two, and few configs add tools.
    tools: z._default(z.array(z.lazy(toolSchema)), [...tools]),
    disable: z._default(z.array(z.string()), [...disable]),
    format: z._default(z.boolean(), format),
    fixOnStop: z._default(z.boolean(), fixOnStop),
    timeout: z._default(z.number().check(z.positive(), z.lte(60)), timeout),
  });
}

optionsSchema.defaults = (): Options => ({ tools: [], disable: [], format: true, fixOnStop: false, timeout: 30 });
