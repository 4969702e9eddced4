import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ancestors, type Environment, homeDirectory, repositoryRoot } from "@hooks/core";
import type { LaunchOptions } from "../model.ts";

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export function managedDirectory(options: LaunchOptions): string {
  return options.managedDirectory ?? MANAGED[process.platform] ?? "/etc/claude-code";
}

export function homeOf(env: Environment): string {
  return homeDirectory(env) ?? homedir();
}

export function userDirectory(env: Environment): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude"));
}

/** Where the client records trusted folders and the user's MCP servers. */
export function clientStateFile(env: Environment): string {
  return join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json");
}

/** The launch directory and those above it in its repository, nearest first. */
export function directoriesToRoot({ directory, env }: LaunchOptions): string[] {
  const around = [...ancestors(directory)];
  return around.slice(0, around.indexOf(repositoryRoot(directory, env) ?? directory) + 1);
}

/** Without the items whose file is missing, or is an earlier item's under another name. */
export function distinctFiles<Item extends { readonly file: string }>(items: readonly Item[]): Item[] {
  const seen = new Set<string>();
  return items.filter(({ file }) => existsSync(file) && seen.size < seen.add(realpathSync(file)).size);
}
