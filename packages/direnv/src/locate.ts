import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { ancestors, type Context, type Environment, homeDirectory } from "@hooks/core";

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

function loadsDotenv(env: Environment): boolean {
  const directory = env.DIRENV_CONFIG || join(env.XDG_CONFIG_HOME || `${homeDirectory(env)}/.config`, "direnv");
  const config = ["direnv.toml", "config.toml"].map((name) => join(directory, name)).find((path) => isFile(path));
  return config !== undefined && /^\s*(global\.)?load_dotenv\s*=\s*true\b/m.test(readFileSync(config, "utf8"));
}

/** The .envrc, or with `load_dotenv` the .env, that rules this directory. Like direnv, it resolves links first. */
export function findEnvrc(directory: string, env: Environment): string | undefined {
  for (const ancestor of ancestors(existsSync(directory) ? realpathSync.native(directory) : directory)) {
    const [envrc, dotenv] = [join(ancestor, ".envrc"), join(ancestor, ".env")];
    if (isFile(envrc)) return envrc;
    if (isFile(dotenv) && loadsDotenv(env)) return dotenv;
  }
  return undefined;
}

/** A relative entry of PATH is passed over, since it would let a checkout bring its own direnv. */
export function findDirenv(env: Environment): string | undefined {
  const name = process.platform === "win32" ? "direnv.exe" : "direnv";
  const directories = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return directories.map((directory) => join(directory, name)).find((path) => isFile(path, constants.X_OK));
}
