import { lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { isKnown, UNKNOWN } from "./model.ts";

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
  let existing = path;
  for (; !inspect(existing, true) && dirname(existing) !== existing; existing = dirname(existing)) {
    missing.push(basename(existing));
  }
  return join(inspect(existing, true) ? realpathSync.native(existing) : existing, missing.reverse().join("/"));
}

/**
 * The directory entry that a path names: links are resolved, except a last one with no slash after it.
 * Undefined if the path is not fully known.
 */
export function entryPath(cwd: string, path: string): string | undefined {
  const full = absolute(cwd, path);
  if (!isKnown(full)) return undefined;
  return /\/\.{0,2}$/.test(full) ? realPath(full) : join(realPath(dirname(full)), basename(full));
}
