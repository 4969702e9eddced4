import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { realPath } from "@hooks/changes";
import { ancestors, type Context, isWithin } from "@hooks/core";
import type { Job, Move } from "./jobs.ts";
import type { Tool } from "./tool.ts";

type Contents = (file: string) => string | Buffer;

/** What tools look for above a project. */
const ABOVE_THE_ROOT = ["node_modules", ".editorconfig", "rustfmt.toml", ".rustfmt.toml"];

/** A script takes its own real directory for the project's, and some tools pass over a linked config or ignore file. */
function mustBeCopied(path: string, { configs }: Tool): boolean {
  const name = basename(path);
  const isConfig = configs.some((config) => name === (typeof config === "string" ? config : config.file));
  return (
    (isConfig || name.endsWith("ignore") || name === ".editorconfig") &&
    statSync(path, { throwIfNoEntry: false })?.isFile() === true
  );
}

function build(job: Job, contents: Contents, moved: Move): void {
  const [{ root, config, tool }] = job.tasks;
  const files = new Set(job.tasks.map(({ file }) => file));
  const directories = new Set([...files].flatMap((file) => [...ancestors(dirname(file))]));
  for (const directory of directories) {
    mkdirSync(moved(directory), { recursive: true });
    const above = (): string[] => ABOVE_THE_ROOT.filter((name) => existsSync(join(directory, name)));
    for (const name of isWithin(root, directory) ? readdirSync(directory) : above()) {
      const path = join(directory, name);
      if (directories.has(path) || files.has(path)) continue;
      if (path === config || mustBeCopied(path, tool)) copyFileSync(path, moved(path));
      else symlinkSync(path, moved(path));
    }
  }
  for (const file of files) writeFileSync(moved(file), contents(file));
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
  const mirror = realPath(mkdtempSync(join(ctx.state.directory, "mirror-")));
  const moved = (path: string): string => join(mirror, path.slice(parse(path).root.length));
  try {
    build(job, contents, moved);
    return await work(moved);
  } catch {
    // Windows makes links only in developer mode.
    return undefined;
  } finally {
    rmSync(mirror, { recursive: true, force: true });
  }
}
