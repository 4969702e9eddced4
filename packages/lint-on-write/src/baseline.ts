import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { realPath } from "@hooks/changes";
import { ancestors, type Context, isWithin } from "@hooks/core";
import { type Job, type JobResult, runJob } from "./jobs.ts";
import type { Options } from "./options.ts";

/** What tools look for above a project. */
const ABOVE_THE_ROOT = ["node_modules", ".editorconfig"];

/**
 * Builds a tree of links in which only `texts` differ, so that names, configs, ignore files and imports all work as
 * they do in the project, and nothing is written there.
 */
function buildMirror(job: Job, texts: ReadonlyMap<string, string>, moved: (path: string) => string): void {
  const [{ root, config }] = job.tasks;
  const directories = new Set([...texts.keys()].flatMap((file) => [...ancestors(dirname(file))]));
  for (const directory of directories) {
    mkdirSync(moved(directory), { recursive: true });
    for (const name of isWithin(root, directory) ? readdirSync(directory) : ABOVE_THE_ROOT) {
      const path = join(directory, name);
      if (directories.has(path) || texts.has(path)) continue;
      // A config that is a script takes its own real directory for the project's.
      if (path === config) copyFileSync(path, moved(path));
      else symlinkSync(path, moved(path));
    }
  }
  for (const [file, text] of texts) writeFileSync(moved(file), text);
}

/** What a job finds in earlier texts of its files. Undefined when that cannot be found out. */
export async function findingsBefore(
  ctx: Context<Options>,
  job: Job,
  texts: ReadonlyMap<string, string>,
): Promise<Exclude<JobResult, { kind: string }> | undefined> {
  const [first, ...rest] = job.tasks.filter(({ file }) => texts.has(file));
  if (!first) return undefined;
  const mirror = realPath(mkdtempSync(join(ctx.state.directory, "before-")));
  const moved = (path: string): string => join(mirror, path.slice(parse(path).root.length));
  try {
    buildMirror(job, texts, moved);
    const result = await runJob(ctx, { ...job, tasks: [first, ...rest] }, moved);
    return result instanceof Map ? result : undefined;
  } catch {
    // Windows makes links only in developer mode.
    return undefined;
  } finally {
    rmSync(mirror, { recursive: true, force: true });
  }
}
