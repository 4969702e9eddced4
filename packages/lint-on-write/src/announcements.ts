import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readText, unlocked } from "@hooks/changes";
import type { Context } from "@hooks/core";

// An agent announces an edit and then waits for the file's lock. A formatter takes the lock and then looks for
// announcements. Whichever comes second sees the other, so a formatter never writes an older text over an edit.

/** An agent that was interrupted never withdraws its announcements. */
const LAPSE_IN_MS = 10 * 60_000;

function pathOf(ctx: Context, agent?: string): string {
  return join(ctx.state.directory, "editing", agent === undefined ? "" : `agent-${encodeURIComponent(agent)}`);
}

export async function announceEdit(ctx: Context, agent: string, file: string): Promise<void> {
  mkdirSync(pathOf(ctx), { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(ctx, agent), `${file}\0`, { flag: "a", mode: 0o600 });
  await unlocked(ctx, file);
}

/** Without an agent, everybody's. */
export function withdrawEdits(ctx: Context, agent?: string): void {
  rmSync(pathOf(ctx, agent), { recursive: true, force: true });
}

export function filesBeingEdited(ctx: Context): Set<string> {
  const directory = pathOf(ctx);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const lists = readdirSync(directory)
    .map((name) => join(directory, name))
    .filter((list) => Date.now() - (statSync(list, { throwIfNoEntry: false })?.mtimeMs ?? 0) < LAPSE_IN_MS);
  return new Set(lists.flatMap((list) => readText(list)?.split("\0") ?? []));
}
