import type { Behaviour, Behaviours, Frame } from "../frame.ts";
import { spend, step } from "../limits.ts";
import { type Argument, UNKNOWN } from "../model.ts";
import { NotLoaded } from "../not-loaded.ts";
import { entryOf } from "../options.ts";
import { type Flow, mayFail, readVariable, type State, succeeds } from "../state.ts";
import { builtins } from "./builtins.ts";
import { directoryCommands } from "./directories.ts";
import { printenv } from "./environment.ts";
import { git } from "./git.ts";
import { printers } from "./printers.ts";
import { readerBehaviour } from "./readers.ts";
import { runExecutable, shellBehaviour } from "./shells.ts";
import { wrapperBehaviour } from "./wrappers.ts";

type Load = () => Promise<{ readonly behaviours: Behaviours }>;

const behaviours: Behaviours = { ...builtins, ...directoryCommands, git, printenv };

/** The programs whose knowledge loads on first use. */
const LAZY: readonly (readonly [names: string, Load])[] = [
  [" npm pnpm yarn bun npx pnpx bunx run-s run-p npm-run-all concurrently ", () => import("./packages.ts")],
  [" rm unlink rimraf del-cli shred srm truncate dd mkfs wipefs ", () => import("./removers.ts")],
  [" cp mv ln install tee touch tar zip curl wget ", () => import("./writers.ts")],
  [" xargs parallel ", () => import("./xargs.ts")],
  [" find fd fdfind ", () => import("./find.ts")],
  [" rsync robocopy ", () => import("./rsync.ts")],
  [" docker podman ", () => import("./containers.ts")],
  [" python node tsx deno ruby perl php ", () => import("../languages/one-liners.ts")],
  [" pwsh powershell ", () => import("../windows/powershell.ts")],
  [" cmd ", () => import("../windows/cmd.ts")],
];

const WORDS_AHEAD = 12;

const loaded = new Map<Load, Behaviours>();

function loadOnce(load: Load): Promise<unknown> {
  return load().then((module) => loaded.set(load, module.behaviours));
}

function loaderOf(family: string): Load | undefined {
  return LAZY.find(([names]) => names.includes(` ${family} `))?.[1];
}

/** Loads what is known of the programs among a command's first words, so that the analysis need not start again. */
export async function loadAhead(command: string): Promise<void> {
  for (const word of command.split(" ", WORDS_AHEAD)) {
    const load = loaderOf(word);
    if (load && !loaded.has(load)) await loadOnce(load);
  }
}

export function behaviourOf(program: string): Behaviour | undefined {
  const known =
    entryOf(behaviours, program) ?? shellBehaviour(program) ?? wrapperBehaviour(program) ?? readerBehaviour(program);
  if (known) return known;
  const family = program.startsWith("python") ? "python" : program.startsWith("mkfs.") ? "mkfs" : program;
  const load = loaderOf(family);
  if (load && !loaded.has(load)) throw new NotLoaded(loadOnce(load));
  return load && loaded.get(load)?.[family];
}

/** Records that a program may run, and follows it as far as it is known. */
export function callProgram(words: readonly Argument[], state: State, frame: Frame): Flow {
  const [name, ...args] = words;
  if (!name) return succeeds(state);
  const { machine, redirects, script } = frame;
  if (frame.depth > 1) step(machine);
  spend(machine, args.length * 32);
  const file = name.value.slice(name.value.lastIndexOf("/") + 1);
  const program = file.endsWith(".exe") || file.endsWith(".cmd") ? file.slice(0, -4) : file;
  const variable = (key: string): string | undefined => readVariable(state, key)?.[0];
  machine.invocations.push({ program, args, cwd: state.cwd, redirects, script, variable });
  if (file !== name.value && runExecutable(name, args, state, frame)) return mayFail(state);
  const behaviour = behaviourOf(program);
  if (behaviour) return behaviour(args, state, frame);
  frame.stdout?.push(entryOf(printers, program)?.(args, state, frame) ?? UNKNOWN);
  return mayFail(state);
}
