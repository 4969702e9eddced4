export const limits = {
  /** Commands followed, counting each pass of a loop. */
  steps: 100_000,
  /** Functions, substitutions and shells inside each other. */
  depth: 64,
  /** Words that one brace expression or pattern may become. */
  words: 200_000,
  /** Characters in one expanded word. */
  wordLength: 16_000_000,
  /** Loop passes followed one by one. After that, a loop is followed once, with its variable unknown. */
  passes: 5_000,
  /** Alternative shell states kept apart. After that, what differs between them becomes unknown. */
  states: 8,
} as const;

export class LimitError extends Error {
  constructor(limit: keyof typeof limits, unit: string) {
    super(`it goes past the limit of ${limits[limit]} ${unit}`);
  }
}
