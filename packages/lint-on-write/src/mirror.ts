import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmdirSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, extname, join } from "node:path";
import { directoriesUp, realPath, under } from "@hooks/changes";
import { ancestors, type Context } from "@hooks/core";
import type { Job, Move } from "./jobs.ts";
import type { Tool } from "./tool.ts";

type Contents = (file: string) => string | Buffer;

/** What tools look for above a project. */
const ABOVE_THE_ROOT = ["node_modules", ".editorconfig", "rustfmt.toml", ".rustfmt.toml"];

function namesAbove(directory: string): string[] {
  return ABOVE_THE_ROOT.filter((name) => existsSync(under(directory, name)));
}

/** A script takes its own real directory for the project's, and some tools pass over a linked config or ignore file. */
function isSetting(name: string, { configs }: Tool): boolean {
  const isConfig = configs.some((config) => name === (typeof config === "string" ? config : config.file));
  return isConfig || name.endsWith("ignore") || name === ".editorconfig";
}

function build({ tasks }: Job, top: string, contents: Contents, moved: Move): void {
  const [{ root, config, tool, kind }] = tasks;
  const files = new Set(tasks.map(({ file }) => file));
  const directories = new Set([...files].flatMap((file) => directoriesUp(dirname(file), top)));
  // A formatter follows no imports, so below its config it needs no other sources.
  const unneeded = new Set(kind === "format" ? [...files].map(extname).filter(Boolean) : []);
  for (const directory of directories) {
    mkdirSync(moved(directory), { recursive: true });
    const isBelowConfig = directory.length > dirname(config).length;
    for (const name of directory.length >= root.length ? readdirSync(directory) : namesAbove(directory)) {
      const path = under(directory, name);
      if (directories.has(path) || files.has(path)) continue;
      if ((path === config || isSetting(name, tool)) && statSync(path, { throwIfNoEntry: false })?.isFile())
        copyFileSync(path, moved(path));
      else if (!isBelowConfig || !unneeded.has(extname(name))) symlinkSync(path, moved(path));
    }
  }
  for (const file of files) writeFileSync(moved(file), contents(file));
}

/** `rmSync` would load a module of Node's, and then look at each entry before removing it. */
function remove(directory: string): void {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) remove(under(directory, entry.name));
    else unlinkSync(under(directory, entry.name));
  }
  rmdirSync(directory);
}

/**
 * Works in a tree of links in which only the job's files are real, so that names, configs, ignore files and imports all
 * work as they do in the project, and nothing is written there. Undefined where that fails.
 */
export async function inMirror<Result>(
  ctx: Context,
  job: Job,
  contents: Contents,
  work: (moved: Move) => Promise<Result>,
): Promise<Result | undefined> {
  const [{ root }] = job.tasks;
  const top = [...ancestors(dirname(root))].findLast((directory) => namesAbove(directory).length > 0) ?? root;
  const mirror = realPath(mkdtempSync(join(ctx.state.directory, "mirror-")));
  // The root keeps its name, which a tool may take for a package's.
  const cut = under(dirname(top), "").length;
  const moved = (path: string): string => under(mirror, path.slice(cut));
  try {
    build(job, top, contents, moved);
    return await work(moved);
  } catch {
    // Windows makes links only in developer mode.
    return undefined;
  } finally {
    remove(mirror);
  }
}
