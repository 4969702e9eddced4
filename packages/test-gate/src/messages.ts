import { relative } from "node:path";
import type { Outcome } from "./run-check.ts";

function named({ command, directory }: Outcome, project: string): string {
  const place = relative(project, directory);
  return `\`${command}\`${place && ` in ${place}`}`;
}

export function failed(outcome: Outcome, project: string): string {
  const { status, exitCode, output } = outcome;
  const exit = exitCode === undefined ? "was killed" : `failed with exit code ${exitCode}`;
  const how = status === "timedOut" ? "did not finish in time" : exit;
  return `test-gate: ${named(outcome, project)} ${how} after these changes.\n\n${output}`.trim();
}

export function stillFails(outcome: Outcome, project: string): string {
  const how = outcome.status === "timedOut" ? "does not finish in time" : "still fails";
  return `test-gate: ${named(outcome, project)} ${how}. Claude was allowed to stop.`;
}

export function notRun(outcome: Outcome, project: string): string {
  const why = outcome.output.split("\n").findLast((line) => /not found|denied/i.test(line)) ?? "a program is missing";
  return `test-gate: the changes were not checked, because ${named(outcome, project)} could not run: ${why}`;
}

export const NO_COMMAND =
  'test-gate: the changes were not checked, because no check command was found. Set one with testGate({ command: "…" }).';
