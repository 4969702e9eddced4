import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { ancestors, type Context, isWithin, projectRoot, repositoryRoot } from "@hooks/core";

/** Also for a path that does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** `join` for one name. A hundred calls of `join` would wake V8's optimiser, which costs a short process more than it saves. */
export function under(directory: string, name: string): string {
  return directory.endsWith(sep) ? directory + name : directory + sep + name;
}

/** `directory` and those above it as far as `root`, nearest first. */
export function directoriesUp(directory: string, root: string): string[] {
  return [...ancestors(directory)].filter((ancestor) => ancestor.length >= root.length);
}

/** Undefined where no file can be read. */
export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** The work tree that holds a real path. Undefined outside the project, and among its installed packages. */
export function rootOf(ctx: Context, path: string): string | undefined {
  const launchedIn = ctx.env.CLAUDE_PROJECT_DIR;
  const projects = ctx.shared("@hooks/changes projects", () =>
    [ctx.projectDir, ...(launchedIn ? [projectRoot(launchedIn, ctx.env)] : [])].map(realPath),
  );
  const project = projects.find((directory) => isWithin(directory, path));
  if (!project) return undefined;
  const root = repositoryRoot(dirname(path), ctx.env) ?? project;
  const names = relative(root, path).split(sep);
  return names.includes("node_modules") || names.includes(".git") ? undefined : root;
}
