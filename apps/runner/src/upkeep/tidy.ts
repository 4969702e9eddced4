import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, type Environment } from "@hooks/core";
import { sessionsDirectory } from "@hooks/core/runtime";
import { LOCAL_DIRECTORY } from "../layout.ts";

const MONTH_IN_MS = 30 * 24 * 60 * 60 * 1000;

/** The client stops reading a `.claude/` that vanishes in a branch switch, even after it returns. */
export function anchorClaudeDirectory(claudeDirectory: string): void {
  const directory = join(claudeDirectory, LOCAL_DIRECTORY);
  const file = join(directory, ".gitignore");
  if (statSync(file, { throwIfNoEntry: false })?.size) return;
  mkdirSync(directory, { recursive: true });
  writeFileSync(file, "# This ignored directory keeps .claude/ in place on branches that have none.\n*\n");
}

function isOld(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > MONTH_IN_MS;
}

/** Removes the session state and the code caches that nothing has written for a month. */
export function removeOldFiles(env: Environment): void {
  const cache = cacheDirectory(env);
  for (const directory of [sessionsDirectory(env), cache && join(cache, "code")]) {
    if (!directory || !existsSync(directory)) continue;
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      const path = join(directory, entry.name);
      if (!isOld(path)) continue;
      const children = entry.isDirectory() ? readdirSync(path) : [];
      if (children.every((child) => isOld(join(path, child)))) rmSync(path, { recursive: true, force: true });
    }
  }
}
