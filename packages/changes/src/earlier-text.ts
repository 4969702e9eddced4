import { basename, join, relative } from "node:path";
import type { Context } from "@hooks/core";
import { git } from "@hooks/git";
import { committedSince } from "./changed-files.ts";
import { readText } from "./paths.ts";
import { treeAt } from "./tree.ts";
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

/** What files of one work tree held before this turn: the user's uncommitted text, or git's. A new file held "". */
export async function textsAtTurnStart(
  ctx: Context,
  root: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const turn = currentTurn(ctx);
  const { head, files } = await treeAt(ctx, root);
  const deleted = Object.keys(files)
    .filter((path) => !files[path])
    .slice(0, MOST_DELETED_FILES);
  const wanted = [...paths, ...deleted];
  // After a checkout the new HEAD is the starting point, but after a commit it already holds the change.
  const firstHead = turn?.root === root ? turn.tree?.head : head;
  const own = new Set(turn && head && head !== firstHead ? await committedSince(ctx, root, turn.start) : []);
  const texts = new Map([
    ...(await committedTexts(
      ctx,
      root,
      head,
      wanted.filter((path) => !own.has(path)),
    )),
    ...(await committedTexts(
      ctx,
      root,
      firstHead,
      wanted.filter((path) => own.has(path)),
    )),
  ]);
  const textOf = (path: string): string | undefined => {
    const copy = turn?.copies?.[path];
    return copy ? readText(copyPath(ctx, copy)) : texts.get(path);
  };
  const gone = deleted.map((path) => ({ name: basename(path), text: textOf(path) }));
  const beforeMove = (path: string): string | undefined => {
    const now = gone.length > 0 ? readText(path) : undefined;
    return (gone.find(({ text }) => text === now) ?? gone.find(({ name }) => name === basename(path)))?.text;
  };
  return new Map(paths.map((path) => [path, textOf(path) ?? beforeMove(path) ?? ""]));
}
