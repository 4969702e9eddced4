import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** One process to time. */
export interface Subject {
  readonly args: readonly string[];
  readonly input: string;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

export interface Timing {
  readonly median: number;
  readonly p95: number;
}

export function summarise(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor((sorted.length - 1) * share)] ?? Number.NaN;
  return { median: at(0.5), p95: at(0.95) };
}

function timeOnce({ args, input, cwd, env }: Subject): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { input, cwd, env });
  const elapsed = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}: ${stderr}`);
  return elapsed;
}

/** Takes turns, so that a change in the machine's load hits every subject alike. Each first run is left out. */
export function timeInterleaved(subjects: readonly Subject[], rounds: number): Timing[] {
  const samples = subjects.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const offset of subjects.keys()) {
      const index = (round + offset) % subjects.length;
      const elapsed = timeOnce(subjects[index] as Subject);
      if (round > 0) samples[index]?.push(elapsed);
    }
  }
  return samples.map(summarise);
}

const GNU_TIME = "/usr/bin/time";

/** Peak resident memory in MB. Undefined without GNU time. */
export function peakMemory({ args, input, cwd, env }: Subject): number | undefined {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) return undefined;
  const { stderr } = spawnSync(GNU_TIME, ["-f", "%M", process.execPath, ...args], {
    input,
    cwd,
    env,
    encoding: "utf8",
  });
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}
