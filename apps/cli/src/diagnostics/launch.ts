import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadSetup, type Setup } from "@hooks/engine";
import type { CommonOptions } from "../commands/options.ts";
import { UserError } from "../user-error.ts";

/** How the Claude Code that a command imagines was started. */
export interface LaunchFlags extends CommonOptions {
  readonly interactive?: boolean;
  readonly settings?: string;
  readonly pluginDir?: readonly string[];
  readonly managedDir?: string;
}

/** What Claude Code would load if it were started in `directory`. */
export function setupFor(flags: LaunchFlags, directory: string = process.cwd()): Setup {
  const { interactive, settings, pluginDir = [], managedDir } = flags;
  const missing = [settings, managedDir, ...pluginDir].find((path) => path !== undefined && !existsSync(path));
  if (missing !== undefined) throw new UserError(`${resolve(missing)} does not exist.`);
  return loadSetup({
    directory,
    env: process.env,
    interactive,
    settingsFile: settings,
    pluginDirectories: pluginDir,
    managedDirectory: managedDir && resolve(managedDir),
  });
}
