import { join } from "node:path";
import { type Context, notice } from "@hooks/core";
import type { Installation } from "../installation.ts";
import { readBuildInfo } from "../layout.ts";
import { changedInputs } from "./staleness.ts";
import { anchorClaudeDirectory, removeOldFiles } from "./tidy.ts";

function orElse<Value>(fallback: Value, chore: () => Value): Value {
  try {
    return chore();
  } catch {
    // A read-only checkout or home is no reason to trouble the user.
    return fallback;
  }
}

/** The runner's chores at the start of a session. It speaks only when it is out of date. */
export function keepUp({ scope, directory }: Installation, ctx: Context): ReturnType<typeof notice> | undefined {
  const claudeDirectory = join(directory, "../..");
  if (scope === "project") orElse(undefined, () => anchorClaudeDirectory(claudeDirectory));
  orElse(undefined, () => removeOldFiles(ctx.env));

  const info = readBuildInfo(directory);
  const changed = info ? changedInputs(claudeDirectory, info) : ["its build-info"];
  if (changed.length === 0 || !orElse(true, () => ctx.state.once(`stale-${scope}`))) return undefined;
  const command = scope === "user" ? "hooks sync --user" : "hooks sync";
  return notice(`hooks: the runner is out of date, because ${changed.join(", ")} changed. Run \`${command}\`.`);
}
