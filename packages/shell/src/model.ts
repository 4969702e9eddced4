/** Stands for text that cannot be known without running something. No real argument can hold it. */
export const UNKNOWN = "\0";

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export interface Argument {
  /** After every expansion. It holds `UNKNOWN` where a part cannot be known. */
  readonly value: string;
  /** The word as it was written. */
  readonly source: string;
  /** It came from a pattern or from another program's output, so nobody named it. */
  readonly matched: boolean;
}

export interface Redirect {
  readonly operator: string;
  readonly descriptor: number | undefined;
  readonly target: Argument;
}

/** One program that may run. A wrapper such as `sudo` is listed, and so is what it runs. */
export interface Invocation {
  /** Without its directory. Empty for a command that is only redirects. */
  readonly program: string;
  readonly args: readonly Argument[];
  /** Absolute, or `UNKNOWN`. */
  readonly cwd: string;
  readonly redirects: readonly Redirect[];
}

export interface Analysis {
  /** Every branch is included, since any of them may be taken. */
  readonly invocations: readonly Invocation[];
  /** Why the list may be incomplete: a syntax error, or a limit. */
  readonly problems: readonly string[];
}

export interface Surroundings {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}
