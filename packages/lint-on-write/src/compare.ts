import type { Finding } from "./tool.ts";

/** A line without what formatters add and remove. */
function essence(line: string): string {
  return line.replace(/[\s"'`;,()]/g, "");
}

function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Two texts of one file, in time linear to their length. */
export class Revision {
  readonly #texts: readonly [string, string];
  #knownLines?: readonly [string[], string[]];
  #knownCounts?: readonly [Map<string, number>, Map<string, number>];

  constructor(before: string, after: string) {
    this.#texts = [before, after];
  }

  /** Most files have no findings, and are never split. */
  get #lines(): readonly [string[], string[]] {
    this.#knownLines ??= [this.#texts[0].split("\n").map(essence), this.#texts[1].split("\n").map(essence)];
    return this.#knownLines;
  }

  get #counts(): readonly [Map<string, number>, Map<string, number>] {
    this.#knownCounts ??= [tally(this.#lines[0]), tally(this.#lines[1])];
    return this.#knownCounts;
  }

  /** Whether a finding is on a line of which the earlier text had fewer. */
  isOnNewLine({ line }: Finding): boolean {
    const text = this.#lines[1][line - 1] ?? "";
    return (this.#counts[1].get(text) ?? 0) > (this.#counts[0].get(text) ?? 0);
  }

  /** True when no line was changed or removed and each finding is on a line unlike any before, so all are new. */
  explains(findings: readonly Finding[]): boolean {
    const [before, after] = this.#counts;
    const isKept = [...before].every(([text, count]) => !text || (after.get(text) ?? 0) >= count);
    // A finding on the first line may be about the whole file.
    return isKept && findings.every(({ line }) => line > 1 && !before.has(this.#lines[1][line - 1] ?? ""));
  }

  /** For each line, the nearest line above it that both texts have exactly once. */
  #landmarks(side: 0 | 1): string[] {
    let landmark = "";
    return this.#lines[side].map((text) => {
      const above = landmark;
      if (text && this.#counts.every((counts) => counts.get(text) === 1)) landmark = text;
      return above;
    });
  }

  /** Pairs findings with the earlier ones that they continue: on the same line, on a moved one, or on an edited one. */
  pair<Earlier extends Finding>(earlier: readonly Earlier[], later: readonly Finding[]): Map<Finding, Earlier> {
    const pairs = new Map<Finding, Earlier>();
    if (earlier.length === 0 || later.length === 0) return pairs;
    const landmarks = [this.#landmarks(0), this.#landmarks(1)] as const;
    const taken = new Set<Earlier>();
    for (const [byText, byPlace] of [
      [true, true],
      [true, false],
      [false, true],
    ]) {
      // Messages quote line numbers and counts, which move with any edit.
      const keyOf = ({ rule, message, line }: Finding, side: 0 | 1): string =>
        [
          rule,
          message.replace(/\b\d+\b/g, ""),
          byText && this.#lines[side][line - 1],
          byPlace && landmarks[side][line - 1],
        ].join("\0");
      const waiting = new Map<string, Earlier[]>();
      for (const finding of earlier.filter((one) => !taken.has(one)).reverse()) {
        const key = keyOf(finding, 0);
        if (!waiting.get(key)?.push(finding)) waiting.set(key, [finding]);
      }
      for (const finding of later.filter((one) => !pairs.has(one))) {
        const match = waiting.get(keyOf(finding, 1))?.pop();
        if (!match) continue;
        pairs.set(finding, match);
        taken.add(match);
      }
    }
    return pairs;
  }
}
