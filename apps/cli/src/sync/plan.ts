import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ActiveHandler } from "@hooks/core/runtime";
import { installedHandlers } from "@hooks/runner";
import { readBuildInfo } from "@hooks/runner/layout";
import { anchorClaudeDirectory } from "@hooks/runner/upkeep";
import semver from "semver";
import { loadConfig } from "../compile/load-config.ts";
import { compileRunner, installationOf } from "../compile/runner-files.ts";
import { shown } from "../files.ts";
import { valueAt } from "../json/document.ts";
import type { Target } from "../target.ts";
import { UserError } from "../user-error.ts";
import { version } from "../version.ts";
import { runnerScript, wiringFor } from "../wiring/entries.ts";
import { fatalProblems, rewire } from "../wiring/settings.ts";
import { applyChanges, type Change, changeTo, jsonChange, readJsonDocument } from "./changes.ts";
import { checkIgnored } from "./ignored.ts";

/** Everything that a sync would do, worked out before anything is written. */
export interface Plan {
  readonly target: Target;
  readonly handlers: readonly ActiveHandler[];
  /** In a safe order: the runner is whole before the settings point at it. */
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
}

export interface PlanOptions {
  readonly allowDowngrade?: boolean;
}

const DRAFT_LIFETIME_MS = 60_000;

function refuseDowngrade({ runnerDirectory }: Target): void {
  const builtBy = readBuildInfo(runnerDirectory)?.version;
  if (builtBy && semver.valid(builtBy) && semver.gt(builtBy, version)) {
    throw new UserError(
      `${shown(runnerDirectory)} was built by hooks ${builtBy}, and this is the older ${version}. Upgrade hooks, or pass --allow-downgrade.`,
    );
  }
}

function leftovers(directory: string, wanted: ReadonlyMap<string, string>): Change[] {
  // A young file with a number for its extension is another sync's atomic write in progress.
  const inUse = (name: string): boolean =>
    /\.\d+$/.test(name) &&
    Date.now() - (statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) <
      DRAFT_LIFETIME_MS;
  const names = existsSync(directory) ? readdirSync(directory) : [];
  return names
    .filter((name) => !wanted.has(name) && name !== ".DS_Store" && !inUse(name))
    .map((name) => ({ file: join(directory, name), text: undefined }));
}

/** `configText` takes the place of the config on the disk, and is saved with the rest. */
export async function planSync(target: Target, options: PlanOptions, configText?: string): Promise<Plan> {
  if (!options.allowDowngrade) refuseDowngrade(target);
  const loaded = await loadConfig(target, configText);
  const runner = await compileRunner(target, loaded);
  const inRunner = (name: string): string => join(target.runnerDirectory, name);
  const warnings = await checkIgnored(target, [...runner.keys()].map(inRunner));

  const before = readJsonDocument(target.settingsFile);
  const after = rewire(
    before,
    wiringFor(installedHandlers(loaded.config, installationOf(target)), runnerScript(target)),
  );
  if (fatalProblems(after).length > 0) {
    const problems = fatalProblems(before).length > 0 ? fatalProblems(before) : fatalProblems(after);
    throw new UserError(
      `${problems.join("\n")}\nClaude Code ignores the whole file, hooks included, until that is corrected.`,
    );
  }
  if (valueAt(after, ["disableAllHooks"]) === true) {
    warnings.push(`${shown(target.settingsFile)} sets disableAllHooks, so no hook runs until that is removed.`);
  }
  const changes = [
    ...changeTo(target.configFile, loaded.text),
    ...[...runner].flatMap(([name, text]) => changeTo(inRunner(name), text)),
    ...jsonChange(before, after),
    ...leftovers(target.runnerDirectory, runner),
  ];
  return { target, handlers: loaded.handlers, changes, warnings };
}

export function applyPlan({ target, changes }: Plan): void {
  applyChanges(changes);
  if (target.scope === "project") anchorClaudeDirectory(target.claudeDirectory);
}
