import type { Environment, ExecResult } from "@hooks/core";

export interface Finding {
  /** Absolute, or relative to the tool's working directory. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** `syntax` for a file that does not parse. */
  readonly rule: string;
  readonly message: string;
}

export const SYNTAX = "syntax";

/** A file whose presence says that the project uses a tool. */
export type Config =
  | string
  | {
      readonly file: string;
      readonly contains?: RegExp | ((text: string) => boolean);
      /** Other programs read it too, so it is no surprise when the tool is not installed. */
      readonly shared?: boolean;
    };

/** Where a tool is about to run. */
export interface Place {
  readonly file: string;
  /** The nearest config. Its directory is the working directory. */
  readonly config: string;
  /** The root of the work tree. */
  readonly root: string;
}

export interface Step {
  /** The files' absolute paths follow. Files with equal arguments and the same config share a process. */
  readonly args: readonly string[] | ((place: Place) => readonly string[]);
  /** Leaves the step out where the config's text says so. */
  readonly unless?: (config: string) => boolean;
  /** By default, lines of the form `path:line:column: message`. A failing exit with no findings is a crash. */
  readonly read?: (result: ExecResult) => Finding[];
}

export interface Tool {
  /** Also the program's name, unless `program` is given. */
  readonly name: string;
  readonly program?: string;
  /** Where the binary may be that the found program only launches. The first that exists is run in its place. */
  readonly binaries?: (launcher: string, env: Environment) => readonly string[];
  /** Endings of file names, such as `.py`. */
  readonly extensions: readonly string[];
  /** For a file with no extension, which its first line must match. With an extension, a `#!` line must too. */
  readonly shebang?: RegExp;
  readonly configs: readonly Config[];
  readonly env?: Readonly<Record<string, string>>;
  /** Rewrites the files in place, and changes nothing but their layout. */
  readonly format?: Step;
  /** Changes no file. */
  readonly lint?: Step;
  /** Applies lint fixes. It runs only at Stop, and only with `fixOnStop`. */
  readonly fix?: Step;
  /** The rules that report unused code. By default, those with `unused` in their name. */
  readonly unused?: RegExp;
}

/** Reads findings with a global pattern whose groups are named after their fields. */
export function findingsIn(text: string, pattern: RegExp, rule: string): Finding[] {
  return [...text.matchAll(pattern)].map(({ groups = {} }) => ({
    path: groups.path ?? "",
    line: Number(groups.line),
    column: Number(groups.column ?? 1),
    rule: groups.rule ?? rule,
    message: groups.message ?? "",
  }));
}

export const COMPILER_LINE: RegExp = /^(?<path>.+?):(?<line>\d+):(?:(?<column>\d+):?)? (?<message>.+)$/gm;
