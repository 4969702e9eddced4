import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { ancestors, type Context, type Environment } from "@hooks/core";

export type DirenvContext = Pick<Context, "env" | "exec" | "shared" | "sharedState">;

function isFile(path: string, access: number = constants.F_OK): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, access);
    return true;
  } catch {
    return false;
  }
}

/** The .envrc that rules this absolute directory. */
export function findEnvrc(directory: string): string | undefined {
  return [...ancestors(directory)].map((ancestor) => join(ancestor, ".envrc")).find((path) => isFile(path));
}

/** A relative entry of PATH is passed over, since it would let a checkout bring its own direnv. */
export function findDirenv(env: Environment): string | undefined {
  const name = process.platform === "win32" ? "direnv.exe" : "direnv";
  const directories = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return directories.map((directory) => join(directory, name)).find((path) => isFile(path, constants.X_OK));
}
