import { readdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "@hooks/shell";

/** The files at or under `start`, without following links or entering what `skip` names. */
export function* filesUnder(start: string, skip: (directory: string) => boolean): Generator<string> {
  if (!inspect(start, false)?.isDirectory()) {
    yield start;
    return;
  }
  const pending = [start];
  for (const directory of pending) {
    if (skip(directory)) continue;
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      if (entry.isDirectory()) pending.push(join(directory, entry.name));
      else yield join(directory, entry.name);
    }
  }
}
