import { lstatSync, statSync } from "node:fs";
import { inflateSync } from "node:zlib";

export interface Watch {
  readonly path: string;
  /** In milliseconds. Null for a missing file. */
  readonly modified: number | null;
}

/** Like direnv, this takes the later time of a link and its target. */
function modifiedAt(path: string): number | null {
  try {
    return Math.max(statSync(path).mtimeMs, lstatSync(path).mtimeMs);
  } catch {
    return null;
  }
}

export function watchNow(path: string): Watch {
  return { path, modified: modifiedAt(path) };
}

export function hasChanged({ path, modified }: Watch): boolean {
  return modifiedAt(path) !== modified;
}

/** Reads DIRENV_WATCHES, which not every direnv can print. */
export function decodeWatches(encoded: string): Watch[] {
  const entries: object[] = JSON.parse(inflateSync(Buffer.from(encoded, "base64url")).toString());
  return entries.map((entry) => {
    // Older versions capitalise the keys.
    const { path, modtime, exists } = Object.fromEntries(
      Object.entries(entry).map(([key, value]) => [key.toLowerCase(), value]),
    );
    if (!exists) return { path, modified: null };
    // direnv counts whole seconds. Where its time still holds, the finer one also shows a second change within it.
    const now = watchNow(path);
    return now.modified !== null && Math.floor(now.modified / 1000) === modtime
      ? now
      : { path, modified: modtime * 1000 };
  });
}
