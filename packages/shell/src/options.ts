import type { Argument } from "./model.ts";

export interface OptionSyntax {
  /** The options that take a value, separated by spaces: `"-u --user"`. */
  readonly valued?: string;
  /** Options end at the first operand, as they do for a wrapper. */
  readonly stopAtOperand?: boolean;
}

export interface ParsedOptions {
  /** Each option as written, with clusters split: `-rf` gives `-r` and `-f`. */
  readonly options: ReadonlyMap<string, string>;
  readonly operands: readonly Argument[];
  has(...names: string[]): boolean;
  get(...names: string[]): string | undefined;
}

/** Splits arguments as getopt does. */
export function parseOptions(args: readonly Argument[], syntax: OptionSyntax = {}): ParsedOptions {
  const valued = syntax.valued?.split(" ") ?? [];
  const options = new Map<string, string>();
  const operands: Argument[] = [];
  let ended = false;
  for (let index = 0; index < args.length; index++) {
    const argument = args[index] as Argument;
    const { value } = argument;
    const next = (): string => args[++index]?.value ?? "";
    if (ended || !value.startsWith("-") || value === "-") {
      operands.push(argument);
      ended ||= Boolean(syntax.stopAtOperand);
    } else if (value === "--") ended = true;
    else if (value.startsWith("--")) {
      const [name = "", ...attached] = value.split("=");
      options.set(name, attached.length === 0 && valued.includes(name) ? next() : attached.join("="));
    } else {
      for (let at = 1; at < value.length; at++) {
        const name = `-${value[at]}`;
        const takesValue = valued.includes(name);
        options.set(name, takesValue ? value.slice(at + 1) || next() : "");
        if (takesValue) break;
      }
    }
  }
  const get = (...names: string[]): string | undefined =>
    names.map((name) => options.get(name)).find((value) => value !== undefined);
  return { options, operands, get, has: (...names: string[]): boolean => get(...names) !== undefined };
}
