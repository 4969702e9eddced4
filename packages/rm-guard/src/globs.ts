import { join, relative } from "node:path";
import { isWithin } from "@hooks/core";
import { filesUnder } from "@hooks/shell";
import picomatch from "picomatch";

const tidy = (glob: string): string => glob.replace(/^\.?\/|\/$/g, "");

/** Tests whether a path, or a directory around it, matches one of the user's globs. */
export function globMatcher(root: string, globs: readonly string[]): (path: string) => boolean {
  const matches = picomatch(
    globs.map(tidy).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  return (path: string): boolean => matches(relative(root, path));
}

/** A file that deleting `target` would take, and that one of the globs matches. */
export function findMatch(root: string, globs: readonly string[], target: string): string | undefined {
  const matches = globMatcher(root, globs);
  if (matches(target)) return target;
  const bases = globs.map((glob) => join(root, picomatch.scan(tidy(glob)).base));
  const outOfReach = (directory: string): boolean =>
    !bases.some((base) => isWithin(base, directory) || isWithin(directory, base));
  for (const file of filesUnder(target, outOfReach)) if (matches(file)) return file;
  return undefined;
}
