import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The compiled runner's place inside a `.claude` directory. */
export const RUNNER_DIRECTORY = "hooks/runner";

export const runnerFiles = {
  entry: "run.cjs",
  handlers: "handlers.cjs",
  // No extension, so that no formatter rewrites it.
  buildInfo: "build-info",
} as const;

/** What a resident runner has besides. */
export const residentFiles = {
  entry: "resident.cjs",
  server: "resident-server.cjs",
  thread: "resident-thread.cjs",
} as const;

/** The MCP server and the tool that resident entries name. */
export const RESIDENT_SERVER = "hooks-runner";
export const RESIDENT_TOOL = "answer";

export const MCP_FILE = ".mcp.json";

export const BACKGROUND_FLAG = "--background";

/** An ignored directory that keeps `.claude/` alive on a branch that has none. */
export const LOCAL_DIRECTORY = "hooks/.local";

export interface BuildInfo {
  readonly format: 1;
  /** Of the CLI that compiled the runner. */
  readonly version: string;
  readonly scope: "project" | "user";
  /** Each handler's events. */
  readonly handlers: Readonly<Record<string, readonly string[]>>;
  /** The digest of each of the user's files in the runner, by its path from the `.claude` directory. */
  readonly sources: Readonly<Record<string, string>>;
  /** The version of each package that those files import. */
  readonly packages: Readonly<Record<string, string>>;
  /** The other directories whose settings start this runner, from the project's root. */
  readonly launchDirs?: readonly string[];
}

/** Undefined when the file is missing or damaged. */
export function readJson<Value>(file: string): Value | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file))) ?? undefined;
  } catch {
    return undefined;
  }
}

export function readBuildInfo(runnerDirectory: string): BuildInfo | undefined {
  return readJson(join(runnerDirectory, runnerFiles.buildInfo));
}

function scriptOf({ command, args }: Record<string, unknown>, position: number, name: string): string | undefined {
  const script: unknown = command === "node" && Array.isArray(args) ? args.at(position) : undefined;
  const isOurs = typeof script === "string" && script.replaceAll("\\", "/").endsWith(`/${RUNNER_DIRECTORY}/${name}`);
  return isOurs ? script : undefined;
}

/**
 * The runner that a settings entry starts, if the entry is one of our command hooks.
 * The client strips unknown keys when it saves, so the command line is the only mark that lasts.
 */
export function runnerPathOf(hook: unknown): string | undefined {
  return Object(hook).type === "command" ? scriptOf(Object(hook), 0, runnerFiles.entry) : undefined;
}

/** The resident runner that an MCP server's config starts, if it is ours, from the directory where the session began. */
export function residentPathOf(server: unknown): string | undefined {
  return scriptOf(Object(server), -1, residentFiles.entry);
}

export function isResidentHook(hook: unknown): boolean {
  const { type, server, tool } = Object(hook) as Record<string, unknown>;
  return type === "mcp_tool" && server === RESIDENT_SERVER && tool === RESIDENT_TOOL;
}

export function isOurHook(hook: unknown): boolean {
  return runnerPathOf(hook) !== undefined || isResidentHook(hook);
}
