import type { CachedScript } from "../boot/code-cache.ts";

/** What the boot file hands to the compiled handlers. */
export interface Launch {
  /** Where the runner's files are. */
  readonly directory: string;
  /** The event's name, and whether this is its background entry. */
  readonly args: readonly string[];
  /** What came on stdin, unless it was too large. */
  readonly input: string | undefined;
  /** The compiled files that have loaded, the handlers' first. */
  readonly scripts: readonly CachedScript[];
  require(id: string): unknown;
  /** Lets `adapt` stand between Node's modules and the code that loads them from now on. */
  adaptBuiltins(adapt: (id: string, builtin: unknown) => unknown): void;
}
