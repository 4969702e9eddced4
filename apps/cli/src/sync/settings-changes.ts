import type { Handler } from "@hooks/core";
import { shown } from "../files.ts";
import { valueAt } from "../json/document.ts";
import { launchSettingsFile } from "../monorepo/launch-dirs.ts";
import type { Target } from "../target.ts";
import { UserError } from "../user-error.ts";
import { runnerScript, wiringFor } from "../wiring/entries.ts";
import { fatalProblems, rewire } from "../wiring/settings.ts";
import { type Change, jsonChange, readJsonDocument } from "./changes.ts";

export interface SettingsChanges {
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
}

/** Wires the settings of the root, which is ".", or of a launch directory. */
export function wire(target: Target, directory: string, handlers: readonly Handler[]): SettingsChanges {
  const file = directory === "." ? target.settingsFile : launchSettingsFile(target, directory);
  const before = readJsonDocument(file);
  const after = rewire(before, wiringFor(handlers, runnerScript(target, directory)));
  if (fatalProblems(after).length > 0) {
    const problems = fatalProblems(before).length > 0 ? fatalProblems(before) : fatalProblems(after);
    throw new UserError(
      `${problems.join("\n")}\nClaude Code ignores the whole file, hooks included, until that is corrected.`,
    );
  }
  const isOff = valueAt(after, ["disableAllHooks"]) === true;
  return {
    changes: jsonChange(before, after),
    warnings: isOff ? [`${shown(file)} sets disableAllHooks, so no hook runs until that is removed.`] : [],
  };
}

/** Takes our entries out of a settings file. */
export function unwire(file: string): Change[] {
  const settings = readJsonDocument(file);
  return jsonChange(settings, rewire(settings, {}));
}
