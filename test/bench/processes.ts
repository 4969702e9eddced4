import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Payload } from "@hooks/core/runtime";
import { RUNNER_DIRECTORY, runnerFiles } from "@hooks/runner/layout";
import type { Place } from "../support/transports.ts";

/** One start of Node. */
export interface Start {
  readonly place: Place;
  readonly args: readonly string[];
  readonly input?: string;
}

const GNU_TIME = "/usr/bin/time";

function spawn(program: string, args: readonly string[], { place, input }: Start): { stdout: string; stderr: string } {
  const env = { ...place.env, CLAUDE_PROJECT_DIR: place.directory };
  const result = spawnSync(program, args, { cwd: place.directory, env, input, encoding: "utf8", maxBuffer: 2 ** 26 });
  if (result.status !== 0) throw new Error(`${args.join(" ")} exited with ${result.status}: ${result.stderr}`);
  return result;
}

/** Returns its stdout. Throws if it fails, so that a failure is never timed as if it were an answer. */
export function run(start: Start): string {
  return spawn(process.execPath, start.args, start).stdout;
}

/** In MB. It needs GNU time. */
export function peakMemory(start: Start): string {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) return "-";
  const { stderr } = spawn(GNU_TIME, ["-f", "%M", process.execPath, ...start.args], start);
  return (Number(stderr.trim().split("\n").at(-1)) / 1024).toFixed(0);
}

export function emptyStart(place: Place): Start {
  return { place, args: [join(import.meta.dirname, "peers/empty.cjs")] };
}

/** The runner, started as a command hook's entry starts it. */
export function runnerStart(place: Place, payload: Payload): Start {
  const script = join(place.directory, ".claude", RUNNER_DIRECTORY, runnerFiles.entry);
  return { place, args: [script, String(payload.hook_event_name)], input: JSON.stringify(payload) };
}
