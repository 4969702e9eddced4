import type { Behaviour } from "../frame.ts";
import { UNKNOWN } from "../model.ts";
import { mayFail } from "../state.ts";
import { applyShellOptions, valuesOf } from "./builtins.ts";

/** Follows the code that a shell is given with `-c` or on its standard input. */
const runShell: Behaviour = (args, before, frame) => {
  const { state, letters, rest } = applyShellOptions(args, { ...before, options: [], directoryStack: [] });
  const operands = valuesOf(/^--?$/.test(rest[0]?.value ?? "") ? rest.slice(1) : rest);
  const inline = letters.includes("c");
  const fromStdin = !inline && (operands.length === 0 || letters.includes("s"));
  const script = (inline ? operands[0] : fromStdin && frame.stdin) || UNKNOWN;
  if (script === UNKNOWN || letters.includes("n")) frame.stdout?.push(UNKNOWN);
  else {
    const positional = operands.slice(inline ? 2 : 0);
    frame.machine.runApart(
      script,
      { ...state, positional },
      { ...frame, tested: false, stdin: inline ? frame.stdin : UNKNOWN },
    );
  }
  return mayFail(before);
};

export const shells: Readonly<Record<string, Behaviour>> = {
  sh: runShell,
  bash: runShell,
  dash: runShell,
  zsh: runShell,
  ksh: runShell,
  ash: runShell,
};
