/** One thing to time. It gets the round's number. */
export type Task = (round: number) => unknown;

export interface Timing {
  readonly median: number;
  readonly p95: number;
}

/** Multiplies every section's rounds. */
const EFFORT = Number(process.env.EFFORT ?? 1);

export function summarise(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.round((sorted.length - 1) * share)] ?? Number.NaN;
  return { median: at(0.5), p95: at(0.95) };
}

/** How often `timeInterleaved` runs each task. */
export function roundsFor(rounds: number): number {
  return Math.ceil(rounds * EFFORT) + 1;
}

/** Takes turns, so that a change in the machine's load hits every task alike. Each first run is left out. */
export async function timeInterleaved(tasks: readonly Task[], rounds: number): Promise<Timing[]> {
  const samples = tasks.map((): number[] => []);
  for (let round = 0; round < roundsFor(rounds); round++) {
    for (const offset of tasks.keys()) {
      const index = (round + offset) % tasks.length;
      const start = performance.now();
      await tasks[index]?.(round);
      if (round > 0) samples[index]?.push(performance.now() - start);
    }
  }
  return samples.map(summarise);
}

/** `median / p95`. */
export function milliseconds(timing: Timing | undefined): string {
  return timing ? [timing.median, timing.p95].map((ms) => ms.toFixed(ms < 2 ? 2 : ms < 100 ? 1 : 0)).join(" / ") : "-";
}

export function ratio(timing: Timing | undefined, base: Timing | undefined): string {
  return timing && base ? (timing.median / base.median).toFixed(2) : "-";
}
