import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Handler } from "@hooks/core";
import { isResidentHook, MCP_FILE, RESIDENT_SERVER } from "@hooks/runner/layout";
import { shown } from "../files.ts";
import { valueAt } from "../json/document.ts";
import { launchSettingsFile } from "../monorepo/launch-dirs.ts";
import type { Target } from "../target.ts";
import { UserError } from "../user-error.ts";
import { runnerScript, wiringFor } from "../wiring/entries.ts";
import { isApproved, withApproval, withoutResidentServer, withResidentServer } from "../wiring/mcp.ts";
import { fatalProblems, rewire } from "../wiring/settings.ts";
import { type Change, jsonChange, readJsonDocument } from "./changes.ts";

// A directory is the root, which is ".", or a launch directory.

const RESTART_ONCE =
  "Restart any Claude Code session that is open here. It has not started the resident server, so it would block every guarded call.";

export interface SettingsChanges {
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
  readonly settingsFile: string;
  /** Set where the settings need the resident server. */
  readonly mcpFile?: string;
}

function settingsFileIn(target: Target, directory: string): string {
  return directory === "." ? target.settingsFile : launchSettingsFile(target, directory);
}

const mcpFileIn = ({ root }: Target, directory: string): string => join(root, directory, MCP_FILE);

function register(target: Target, directory: string): Change[] {
  const mcp = readJsonDocument(mcpFileIn(target, directory));
  return jsonChange(mcp, withResidentServer(mcp, directory));
}

/** A file that never held our server is none of our business, even if it is broken. */
function unregister(target: Target, directory: string): Change[] {
  const file = mcpFileIn(target, directory);
  if (target.scope === "user" || !existsSync(file) || !readFileSync(file).includes(RESIDENT_SERVER)) return [];
  const mcp = readJsonDocument(file);
  return jsonChange(mcp, withoutResidentServer(mcp));
}

export function wire(
  target: Target,
  directory: string,
  handlers: readonly Handler[],
  resident: boolean,
): SettingsChanges {
  const settingsFile = settingsFileIn(target, directory);
  const before = readJsonDocument(settingsFile);
  const wiring = wiringFor(handlers, runnerScript(target, directory), resident);
  const needsServer = Object.values(wiring).some((groups) => groups.some(({ hooks }) => hooks.some(isResidentHook)));
  const after = withApproval(rewire(before, wiring), needsServer);
  if (fatalProblems(after).length > 0) {
    const problems = fatalProblems(before).length > 0 ? fatalProblems(before) : fatalProblems(after);
    throw new UserError(
      `${problems.join("\n")}\nClaude Code ignores the whole file, hooks included, until that is corrected.`,
    );
  }
  const isOff = valueAt(after, ["disableAllHooks"]) === true;
  const settings = jsonChange(before, after);
  const registration = needsServer ? register(target, directory) : [];
  const turnsResident = directory === "." && needsServer && !isApproved(before);
  return {
    // The settings never name a server that is not registered.
    changes: needsServer ? [...registration, ...settings] : [...settings, ...unregister(target, directory)],
    warnings: [
      ...(isOff ? [`${shown(settingsFile)} sets disableAllHooks, so no hook runs until that is removed.`] : []),
      ...(turnsResident ? [RESTART_ONCE] : []),
    ],
    settingsFile,
    mcpFile: needsServer ? mcpFileIn(target, directory) : undefined,
  };
}

/** Takes our entries out of a directory's settings and `.mcp.json`. */
export function unwire(target: Target, directory: string): Change[] {
  const settings = readJsonDocument(settingsFileIn(target, directory));
  return [...jsonChange(settings, withApproval(rewire(settings, {}), false)), ...unregister(target, directory)];
}
