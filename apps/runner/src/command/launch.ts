/** What the boot file hands to the compiled handlers. */
export interface Launch {
  /** Where the runner's files are. */
  readonly directory: string;
  /** The event's name, and whether this is its background entry. */
  readonly args: readonly string[];
  /** What came on stdin, unless it was too large. */
  readonly input: string | undefined;
  /** Lets `adapt` stand between Node's modules and the code that loads them from now on. */
  adaptBuiltins(adapt: (id: string, builtin: unknown) => unknown): void;
  /** Stores what V8 has compiled so far, for the next start. */
  saveCaches(answered: boolean): void;
}
