import { type Argument, type Invocation, parseOptions, UNKNOWN } from "@hooks/shell";

export interface Deletion {
  readonly target: Argument;
  readonly cwd: string;
  readonly recursive: boolean;
  /** The command names this and nothing else. */
  readonly alone: boolean;
}

export function deletionsOf({ program, args, cwd }: Invocation): Deletion[] {
  if (program !== "rm") return [];
  const { operands, options, has } = parseOptions(args);
  if (has("--help", "--version")) return [];
  // GNU rm accepts any unambiguous start of a long option.
  const spelledOut = [...options.keys()].some((option) => option.length > 2 && "--recursive".startsWith(option));
  const recursive = has("-r", "-R", `-${UNKNOWN}`) || spelledOut;
  const targets = operands.filter(({ value }) => value !== "");
  const mayBeFlag = targets.some(({ value }) => value === UNKNOWN);
  return targets.map((target) => ({
    target,
    cwd,
    recursive: recursive || (mayBeFlag && !target.value.startsWith(UNKNOWN)),
    alone: targets.length === 1 && !target.matched,
  }));
}
