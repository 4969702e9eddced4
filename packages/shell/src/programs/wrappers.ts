import type { Behaviour } from "../frame.ts";
import { UNKNOWN } from "../model.ts";
import { parseOptions } from "../options.ts";
import { assign, mayFail } from "../state.ts";
import { resolveDirectory } from "./directories.ts";

/** A program that runs the rest of its arguments. Lists of options are separated by spaces. */
interface Wrapper {
  readonly valued?: string;
  /** How many operands of its own come before the command. */
  readonly operands?: number;
  /** Options that name the command's directory. */
  readonly chdir?: string;
  /** Options with which it runs nothing. */
  readonly inert?: string;
  /** It can run a builtin, so a `cd` behind it lasts. */
  readonly sameShell?: boolean;
}

const table: Readonly<Record<string, Wrapper>> = {
  sudo: {
    valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type",
    chdir: "-D --chdir",
    inert: "-l --list -e --edit",
  },
  doas: { valued: "-u -C" },
  env: { valued: "-u -C --unset --chdir", chdir: "-C --chdir" },
  command: { inert: "-v -V", sameShell: true },
  builtin: { sameShell: true },
  exec: { valued: "-a" },
  timeout: { valued: "-k -s --kill-after --signal", operands: 1 },
  nice: { valued: "-n --adjustment" },
  ionice: { valued: "-c -n --class --classdata" },
  stdbuf: { valued: "-i -o -e --input --output --error" },
  time: { valued: "-f -o --format --output" },
  nohup: {},
  setsid: {},
  busybox: {},
  caffeinate: { valued: "-t -w" },
};

function behaviourOf(wrapper: Wrapper): Behaviour {
  return (args, before, frame) => {
    const { operands, has, get } = parseOptions(args, { valued: wrapper.valued, stopAtOperand: true });
    const directory = get(...(wrapper.chdir?.split(" ") ?? []));
    let state = directory === undefined ? before : { ...before, cwd: resolveDirectory(before, directory) };
    const words = operands.slice(wrapper.operands ?? 0);
    while (/^(\w+=|-$)/.test(words[0]?.value ?? "")) {
      const [name = "", value = ""] = words.shift()?.value.split(/=(.*)/s) ?? [];
      state = assign(state, name, [value]);
    }
    if (has(...(wrapper.inert?.split(" ") ?? []))) {
      frame.stdout?.push(UNKNOWN);
      return mayFail(before);
    }
    const flow = frame.machine.call(words, state, frame);
    return wrapper.sameShell ? flow : mayFail(before);
  };
}

export function wrapperBehaviour(program: string): Behaviour | undefined {
  return Object.hasOwn(table, program) ? behaviourOf(table[program] as Wrapper) : undefined;
}
