import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { isKnown, UNKNOWN } from "./model.ts";

const LONGEST_PATH = 4096;

/** Undefined for anything that cannot be seen, whatever the cause. */
export function inspect(path: string, followLink: boolean): Stats | undefined {
  try {
    return (followLink ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Not normalised, because `link/..` is not the directory that holds `link`. */
export function absolute(cwd: string, path: string): string {
  return isAbsolute(path) || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
}

/** Resolves every link in an absolute path, as far as the path exists. */
export function realPath(path: string): string {
  const missing: string[] = [];
  if (path.length > LONGEST_PATH) return path;
  let existing = path;
  for (; !existsSync(existing); existing = dirname(existing)) {
    if (dirname(existing) === existing) return join(path);
    missing.push(basename(existing));
  }
  const real = realpathSync.native(existing);
  return missing.length > 0 ? join(real, missing.reverse().join("/")) : real;
}

/** Whether a link at the end of the path is followed. */
export function namesItsTarget(path: string): boolean {
  return path.endsWith("/") || path.endsWith("/.") || path.endsWith("/..");
}

/**
 * The directory entry that a path names: links are resolved, except a last one with no slash after it.
 * Undefined if the path is not fully known.
 */
export function entryPath(cwd: string, path: string): string | undefined {
  const full = absolute(cwd, path);
  if (!isKnown(full)) return undefined;
  return namesItsTarget(full) ? realPath(full) : join(realPath(dirname(full)), basename(full));
}

export function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The text of a regular file of at most `limit` bytes. A pipe or a device is never opened. */
export function readSmallFile(path: string, limit: number): string | undefined {
  const stats = inspect(path, true);
  try {
    const text = stats?.isFile() && stats.size <= limit ? readFileSync(path, "utf8") : undefined;
    return text?.startsWith("\ufeff") ? text.slice(1) : text;
  } catch {
    return undefined;
  }
}

/** Directories that hold only what a tool installed, and are often huge. */
export const INSTALLED: RegExp = /^(node_modules|\.venv|venv|site-packages)$/;

/** The files at or under `start`, shallowest first, without following links or entering what `skip` names. */
export function* filesUnder(start: string, skip: (directory: string) => boolean): Generator<string> {
  if (!inspect(start, false)?.isDirectory()) {
    yield start;
    return;
  }
  const pending = [start];
  for (const directory of pending) {
    if (skip(directory)) continue;
    // `join` for each entry would take longer than the listing.
    const prefix = join(directory, "/");
    for (const entry of entriesOf(directory)) {
      if (entry.isDirectory()) pending.push(prefix + entry.name);
      else yield prefix + entry.name;
    }
  }
}
