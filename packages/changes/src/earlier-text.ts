import { basename, join, relative } from "node:path";
import type { Context } from "@hooks/core";
import { git } from "@hooks/git";
import { committedSince } from "./changed-files.ts";
import { readText } from "./paths.ts";
import { isRepository, treeAt } from "./tree.ts";
import { copyPath, currentTurn } from "./turn.ts";

const MOST_DELETED_FILES = 200;

/** `git grep` prints many files in one process, and passes over those that the commit lacks. */
async function committedTexts(
  ctx: Context,
  root: string,
  commit: string | undefined,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (!commit || paths.length === 0) return texts;
  const plain = ["-z", "-I", "--no-line-number", "--no-column", "--no-color"];
  const names = paths.map((path) => relative(root, path));
  // It fails when it finds none of them.
  const output = await git(ctx, root, ["grep", ...plain, "-e", "", commit, "--", ...names]).catch(() => "");
  for (const [, name = "", line] of output.matchAll(/([^\0]*)\0([^\n]*\n)/g)) {
    const path = join(root, name.slice(commit.length + 1));
    texts.set(path, (texts.get(path) ?? "") + line);
  }
  return texts;
}

/** After a checkout the new HEAD is the starting point, but after a commit it already holds the change. */
async function committedBeforeTurn(ctx: Context, root: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0 || !isRepository(ctx, root)) return new Map();
  const [head, texts] = await Promise.all([
    // It fails before the first commit.
    git(ctx, root, ["rev-parse", "--verify", "HEAD"]).catch(() => ""),
    committedTexts(ctx, root, "HEAD", paths),
  ]);
  const turn = currentTurn(ctx);
  if (turn?.root !== root || head === "" || head.trim() === turn.tree?.head) return texts;
  const committed = new Set(await committedSince(ctx, root, turn.start));
  const own = paths.filter((path) => committed.has(path));
  for (const path of own) texts.delete(path);
  return new Map([...texts, ...(await committedTexts(ctx, root, turn.tree?.head, own))]);
}

/** The user's uncommitted text, or git's. */
async function keptTexts(ctx: Context, root: string, paths: readonly string[]): Promise<Map<string, string>> {
  const copies = currentTurn(ctx)?.copies ?? {};
  const texts = await committedBeforeTurn(
    ctx,
    root,
    paths.filter((path) => !copies[path]),
  );
  for (const path of paths) if (copies[path]) texts.set(path, readText(copyPath(ctx, copies[path])) ?? "");
  return texts;
}

/** What files of one work tree held before this turn. A new file held "". One that git ignores is left out. */
export async function textsAtTurnStart(
  ctx: Context,
  root: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const texts = await keptTexts(ctx, root, paths);
  const unknown = paths.filter((path) => !texts.has(path));
  // A look at the whole tree is slow in a large one.
  if (unknown.length === 0) return texts;
  const { files } = await treeAt(ctx, root);
  const deleted = Object.keys(files).filter((path) => !files[path]);
  const gone = [...(await keptTexts(ctx, root, deleted.slice(0, MOST_DELETED_FILES)))];
  for (const path of unknown.filter((one) => files[one])) {
    const now = gone.length > 0 ? readText(path) : undefined;
    const moved = gone.find(([, text]) => text === now) ?? gone.find(([from]) => basename(from) === basename(path));
    texts.set(path, moved?.[1] ?? "");
  }
  return texts;
}
