import { dirname } from "node:path";
import { ancestors, type Context, repositoryRoot } from "@hooks/core";
import { holdsTrackedFiles, type Uncommitted, uncommitted } from "@hooks/git";
import { isCache, isLeftover, isPrecious, outputDirectoryOf } from "./file-kinds.ts";
import { filesUnder } from "./walk.ts";

/** A file that nothing would bring back. */
export interface Loss {
  readonly path: string;
  readonly kind: "modified" | "untracked" | "precious";
}

/** Narrows git's entries, which can be whole directories, to the part that each target covers. */
function* covered(entries: readonly Uncommitted[], targets: readonly string[]): Generator<Uncommitted> {
  const kinds = new Map(entries.map(({ path, kind }) => [path, kind]));
  const doomed = new Set(targets);
  for (const entry of entries) if ([...ancestors(entry.path)].some((path) => doomed.has(path))) yield entry;
  for (const path of targets) {
    const kind = kinds.get([...ancestors(dirname(path))].find((around) => kinds.has(around)) ?? "");
    if (kind) yield { path, kind };
  }
}

async function lossesIn(
  ctx: Context,
  root: string,
  repository: string | undefined,
  targets: string[],
): Promise<Loss[]> {
  const entries = repository
    ? covered(await uncommitted(ctx, repository, targets), targets)
    : targets.map((path): Uncommitted => ({ path, kind: "untracked" }));
  const sourceDirectories = new Map<string, boolean>();
  const isBuilt = async ({ path, kind }: Uncommitted): Promise<boolean> => {
    const directory = outputDirectoryOf(root, path);
    if (!directory) return false;
    if (kind === "ignored" || !repository) return true;
    // A `build/` with committed files is a source directory, whose new files are work.
    if (!sourceDirectories.has(directory))
      sourceDirectories.set(directory, await holdsTrackedFiles(ctx, repository, directory));
    return !sourceDirectories.get(directory);
  };

  const losses: Loss[] = [];
  for (const entry of entries) {
    if (entry.kind === "modified") losses.push({ path: entry.path, kind: "modified" });
    else if (!isCache(root, entry.path) && !(await isBuilt(entry))) {
      const rebuilt = (directory: string): boolean =>
        isCache(root, directory) || outputDirectoryOf(entry.path, directory) !== undefined;
      for (const path of filesUnder(entry.path, rebuilt)) {
        if (isPrecious(path)) losses.push({ path, kind: "precious" });
        else if (entry.kind === "untracked" && !isLeftover(path)) losses.push({ path, kind: "untracked" });
      }
    }
  }
  return losses;
}

/** What deleting these existing paths of the project at `root` would lose. It asks each repository once. */
export async function findLosses(ctx: Context, root: string, targets: readonly string[]): Promise<Loss[]> {
  const repositories = new Map<string, string | undefined>();
  const groups = new Map<string | undefined, string[]>();
  for (const target of targets) {
    const parent = dirname(target);
    if (!repositories.has(parent)) repositories.set(parent, repositoryRoot(parent, ctx.env));
    const repository = repositories.get(parent);
    if (!groups.has(repository)) groups.set(repository, []);
    groups.get(repository)?.push(target);
  }
  const found = await Promise.all([...groups].map(([repository, paths]) => lossesIn(ctx, root, repository, paths)));
  return [...new Map(found.flat().map((loss) => [loss.path, loss])).values()];
}
