import { join, posix } from "node:path";
import type { Handler } from "@hooks/core";
import { subscriptions } from "@hooks/core/runtime";
import type { MatcherGroup } from "@hooks/protocol";
import { type EventName, eventNames } from "@hooks/protocol/facts";
import { entrySettings } from "@hooks/runner";
import { BACKGROUND_FLAG, RUNNER_DIRECTORY, runnerFiles } from "@hooks/runner/layout";
import type { Target } from "../target.ts";

export type Wiring = { readonly [Event in EventName]?: readonly MatcherGroup[] };

/** The runner's path for a session that starts in `launchDirectory`, which is given from the project's root. */
export function runnerScript({ scope, runnerDirectory }: Target, launchDirectory = "."): string {
  // The exec form expands neither `~` nor `$HOME`.
  if (scope === "user") return join(runnerDirectory, runnerFiles.entry);
  const claudeDirectory = posix.relative(`/${launchDirectory}`, "/.claude");
  return `\${CLAUDE_PROJECT_DIR}/${claudeDirectory}/${RUNNER_DIRECTORY}/${runnerFiles.entry}`;
}

function groupFor(handlers: readonly Handler[], event: EventName, background: boolean, script: string): MatcherGroup[] {
  const settings = entrySettings(handlers, event, background);
  if (!settings) return [];
  const { matcher, ...limits } = settings;
  const wakes = subscriptions(handlers, event, background).some(({ listener }) => listener.asyncRewake);
  const hook = {
    type: "command" as const,
    command: "node",
    args: background ? [script, event, BACKGROUND_FLAG] : [script, event],
    ...limits,
    ...(background && (wakes ? { asyncRewake: true } : { async: true })),
  };
  return [{ ...(matcher !== undefined && { matcher }), hooks: [hook] }];
}

/** The settings entries that these handlers need, and no others. */
export function wiringFor(handlers: readonly Handler[], script: string): Wiring {
  const entries = eventNames.map(
    (event) => [event, [false, true].flatMap((late) => groupFor(handlers, event, late, script))] as const,
  );
  return Object.fromEntries(entries.filter(([, groups]) => groups.length > 0));
}
