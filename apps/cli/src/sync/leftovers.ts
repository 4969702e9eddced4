import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "./changes.ts";

const DRAFT_LIFETIME_MS = 60_000;

/** Removes the files of a runner that it no longer needs. */
export function leftovers(directory: string, wanted: ReadonlyMap<string, string>): Change[] {
  // A young file with a number for its extension is another sync's atomic write in progress.
  const inUse = (name: string): boolean =>
    /\.\d+$/.test(name) &&
    Date.now() - (statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) <
      DRAFT_LIFETIME_MS;
  const names = existsSync(directory) ? readdirSync(directory) : [];
  return names
    .filter((name) => !wanted.has(name) && name !== ".DS_Store" && !inUse(name))
    .map((name) => ({ file: join(directory, name), text: undefined }));
}
