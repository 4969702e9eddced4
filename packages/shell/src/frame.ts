import type { ParsedScript } from "unbash";
import type { Argument, Invocation, Redirect } from "./model.ts";
import type { Flow, State } from "./state.ts";
import type { Value } from "./variables.ts";

/** What one analysis has found so far, and the ways back into the interpreter. */
export interface Machine {
  readonly invocations: Invocation[];
  readonly problems: Set<string>;
  /** Directories that the command itself makes, which a later `cd` can count on. */
  readonly madeDirectories: Set<string>;
  steps: number;
  passes: number;
  /** In the current shell, as `eval` does. */
  run(script: string | ParsedScript, state: State, frame: Frame): Flow;
  /** In a shell of its own, whose changes are lost and whose traps fire at its end. */
  runApart(script: string | ParsedScript, state: State, frame: Frame): void;
  /** An already expanded command, as a wrapper runs it. */
  call(words: readonly Argument[], state: State, frame: Frame): Flow;
}

/** Where a command stands: its input, its output and what encloses it. */
export interface Frame {
  readonly machine: Machine;
  readonly depth: number;
  readonly stdin: string;
  /** Collects the output, when a pipe or a substitution will read it. */
  readonly stdout: string[] | undefined;
  readonly redirects: readonly Redirect[];
  /** Failure here is being tested, so `set -e` lets it pass. */
  readonly tested: boolean;
  /** These collect the states that jump out. */
  readonly exits: State[];
  readonly loop: { readonly breaks: State[]; readonly continues: State[] } | undefined;
  readonly call: { readonly returns: State[]; readonly shadowed: Map<string, Value> } | undefined;
}

/** What is known of one builtin or program. */
export type Behaviour = (args: readonly Argument[], state: State, frame: Frame) => Flow;
