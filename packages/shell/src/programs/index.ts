import type { Behaviour, Frame } from "../frame.ts";
import { type Argument, UNKNOWN } from "../model.ts";
import { type Flow, mayFail, type State, succeeds } from "../state.ts";
import { builtins } from "./builtins.ts";
import { directoryCommands } from "./directories.ts";
import { printers } from "./printers.ts";
import { shells } from "./shells.ts";
import { wrapperBehaviour } from "./wrappers.ts";
import { xargs } from "./xargs.ts";

const behaviours: Readonly<Record<string, Behaviour>> = { ...builtins, ...directoryCommands, ...shells, xargs };

/** Records that a program may run, and follows it as far as it is known. */
export function callProgram(words: readonly Argument[], state: State, frame: Frame): Flow {
  const [name, ...args] = words;
  if (!name) return succeeds(state);
  const program = name.value.slice(name.value.lastIndexOf("/") + 1);
  frame.machine.invocations.push({ program, args, cwd: state.cwd, redirects: frame.redirects });
  const behaviour = Object.hasOwn(behaviours, program) ? behaviours[program] : wrapperBehaviour(program);
  if (behaviour) return behaviour(args, state, frame);
  frame.stdout?.push(
    (Object.hasOwn(printers, program) ? printers[program]?.(args, state, frame) : undefined) ?? UNKNOWN,
  );
  return mayFail(state);
}
