import { relative } from "node:path";
import { repositoryRoot } from "@hooks/core";
import { execa } from "execa";
import { shown } from "../files.ts";
import type { Target } from "../target.ts";
import { UserError } from "../user-error.ts";
import type { SettingsChanges } from "./settings-changes.ts";

/** Seconds. It reads only the ignore files and the index. */
const GIT_TIMEOUT = 10;

/** The rule that makes git ignore each of these files, for those that it does ignore. */
export async function ignoreRules(root: string, files: readonly string[]): Promise<Map<string, string>> {
  const paths = new Map(files.map((file) => [relative(root, file), file]));
  const input = [...paths.keys()].join("\0");
  const { stdout = "", timedOut } = await execa("git", ["check-ignore", "--verbose", "--stdin", "-z"], {
    cwd: root,
    input,
    reject: false,
    timeout: GIT_TIMEOUT * 1000,
  });
  if (timedOut) throw new UserError(`git check-ignore gave no answer within ${GIT_TIMEOUT} s in ${shown(root)}.`);
  const rules = new Map<string, string>();
  for (const [, source, line, pattern, path = ""] of stdout.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
    if (!pattern?.startsWith("!")) rules.set(paths.get(path) ?? path, `${source}:${line} (${pattern})`);
  }
  return rules;
}

/** Refuses when a clone would get the wiring without the runner, which blocks every guarded call. Returns warnings. */
export async function checkIgnored(
  target: Target,
  runnerFiles: readonly string[],
  wired: readonly SettingsChanges[],
): Promise<string[]> {
  const { root, scope, settingsFile, configFile } = target;
  if (scope === "user" || !repositoryRoot(root, process.env)) return [];
  const shared = [...wired.map((one) => one.settingsFile), configFile];
  const rules = await ignoreRules(root, [...shared, ...runnerFiles, ...wired.flatMap(({ mcpFile }) => mcpFile ?? [])]);
  const lost = runnerFiles.find((file) => rules.has(file));
  if (lost && !rules.has(settingsFile)) {
    throw new UserError(
      `Git ignores ${shown(lost)}, by ${rules.get(lost)}, but not ${shown(settingsFile)}.\n` +
        "A fresh clone would have the wiring without the runner, and every guarded call would be blocked.\n" +
        "Add these lines to the end of .gitignore:\n\n  !.claude/hooks/\n  !.claude/hooks/runner/\n  !.claude/hooks/runner/*\n  !.claude/hooks.config.ts\n",
    );
  }
  for (const { mcpFile, settingsFile: settings } of wired) {
    if (!mcpFile || !rules.has(mcpFile) || rules.has(settings)) continue;
    throw new UserError(
      `Git ignores ${shown(mcpFile)}, by ${rules.get(mcpFile)}, but not ${shown(settings)}.\n` +
        "A fresh clone would have the wiring without the server, and every guarded call would be blocked.\n" +
        "Stop ignoring it if it holds no secrets, or take `resident` out of the config.",
    );
  }
  const unshared = shared.find((file) => rules.has(file));
  return unshared
    ? [`Git ignores ${shown(unshared)}, by ${rules.get(unshared)}, so other clones will not get it.`]
    : [];
}
