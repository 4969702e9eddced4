import { type ParsedScript, parse } from "unbash";
import type { Frame, Machine } from "./frame.ts";
import { deeper, inSubshell, runList } from "./interpret/interpreter.ts";
import { LimitError } from "./limits.ts";
import { type Analysis, type Argument, type Surroundings, UNKNOWN } from "./model.ts";
import { callProgram } from "./programs/index.ts";
import type { Flow, State } from "./state.ts";

function run(source: string | ParsedScript, state: State, frame: Frame): Flow {
  const script = typeof source === "string" ? parse(source) : source;
  // Bash runs the lines before a syntax error, so the partial tree still counts.
  for (const { message } of script.errors ?? []) frame.machine.problems.add(`it has a syntax error (${message})`);
  return runList(script, [state], deeper(frame));
}

/** Works out what a Bash command would run. It reads the disk, and executes nothing. */
export function analyze(command: string, { cwd, env }: Surroundings): Analysis {
  const machine: Machine = {
    invocations: [],
    problems: new Set(),
    madeDirectories: new Set(),
    steps: 0,
    passes: 0,
    run,
    runApart: (script: string | ParsedScript, state: State, frame: Frame): void =>
      inSubshell(state, frame, (own, inner) => run(script, own, inner)),
    call: (words: readonly Argument[], state: State, frame: Frame): Flow => callProgram(words, state, deeper(frame)),
  };
  const state: State = {
    env,
    cwd,
    variables: undefined,
    directoryStack: [],
    positional: [],
    functions: new Map(),
    options: [],
    traps: [],
  };
  const frame: Frame = {
    machine,
    depth: 0,
    stdin: UNKNOWN,
    stdout: undefined,
    redirects: [],
    tested: false,
    exits: [],
    loop: undefined,
    call: undefined,
  };
  try {
    machine.runApart(command, state, frame);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    machine.problems.add(error.message);
  }
  return { invocations: machine.invocations, problems: [...machine.problems] };
}
