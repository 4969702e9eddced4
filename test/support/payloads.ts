import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const DIRECTORY = join(import.meta.dirname, "../fixtures/payloads");

/** The names of the payloads captured from the real client, such as `PreToolUse.Bash`. */
export const capturedNames: readonly string[] = readdirSync(DIRECTORY).map((file) => file.replace(/\.json$/, ""));

export function captured(name: string): Record<string, unknown> {
  return JSON.parse(readFileSync(join(DIRECTORY, `${name}.json`), "utf8"));
}

/** The first captured payload of an event. */
export function capturedFor(event: string): Record<string, unknown> {
  return captured(capturedNames.find((name) => name.split(".")[0] === event) ?? event);
}

export function bashCall(command: unknown): Record<string, unknown> {
  return { ...captured("PreToolUse.Bash"), tool_input: { command } };
}
