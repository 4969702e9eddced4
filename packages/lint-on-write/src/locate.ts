import { accessSync, constants, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { directoriesUp, realPath } from "@hooks/changes";
import { type Context, type Environment, isWithin, projectRoot } from "@hooks/core";
import type { Task } from "./plan.ts";

const IS_WINDOWS = process.platform === "win32";
const VENV_BIN = IS_WINDOWS ? "Scripts" : "bin";
const LOCAL_DIRECTORIES = ["node_modules/.bin", `.venv/${VENV_BIN}`, `venv/${VENV_BIN}`];

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The project's own copy comes first. Nothing is ever fetched. */
export function locate(ctx: Context, { tool, file, config, root }: Task, env: Environment): string | undefined {
  const program = tool.program ?? tool.name;
  if (/[\\/]/.test(program)) return [resolve(dirname(config), program)].find(isProgram);
  // A worktree inside the project has no packages of its own, and Node finds the project's.
  const outer = realPath(projectRoot(ctx.env.CLAUDE_PROJECT_DIR ?? root, ctx.env));
  const top = isWithin(outer, root) ? outer : root;
  const directories = [
    ...directoriesUp(dirname(file), top).flatMap((parent) => LOCAL_DIRECTORIES.map((name) => join(parent, name))),
    ...(env.VIRTUAL_ENV ? [join(env.VIRTUAL_ENV, VENV_BIN)] : []),
    ...(env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute),
  ];
  const names = IS_WINDOWS ? [`${program}.exe`, `${program}.cmd`] : [program];
  const found = directories.flatMap((directory) => names.map((name) => join(directory, name))).find(isProgram);
  return found && (tool.binaries?.(found, env).find(isProgram) ?? found);
}
