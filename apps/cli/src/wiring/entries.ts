import { join } from "node:path";
import type { Handler } from "@hooks/core";
import { failsClosed, longestWait, subscriptions } from "@hooks/core/runtime";
import type { MatcherGroup } from "@hooks/protocol";
import { type EventName, eventNames, uniteMatchers } from "@hooks/protocol/facts";
import { BACKGROUND_FLAG, RUNNER_DIRECTORY, runnerFiles } from "@hooks/runner/layout";
import type { Target } from "../target.ts";

export type Wiring = { readonly [Event in EventName]?: readonly MatcherGroup[] };

/** Seconds for Node to start and for the runner to answer after the last deadline. */
const GRACE = 2;

export function runnerScript({ scope, runnerDirectory }: Target): string {
  // The exec form expands neither `~` nor `$HOME`.
  if (scope === "user") return join(runnerDirectory, runnerFiles.entry);
  return `\${CLAUDE_PROJECT_DIR}/.claude/${RUNNER_DIRECTORY}/${runnerFiles.entry}`;
}

function groupFor(handlers: readonly Handler[], event: EventName, background: boolean, script: string): MatcherGroup[] {
  const listening = subscriptions(handlers, event, background);
  if (listening.length === 0) return [];
  const matcher = uniteMatchers(
    event,
    listening.map(({ listener }) => listener.matcher),
  );
  const wakes = listening.some(({ listener }) => listener.asyncRewake);
  const hook = {
    type: "command" as const,
    command: "node",
    args: background ? [script, event, BACKGROUND_FLAG] : [script, event],
    timeout: Math.ceil(longestWait(handlers, event, background)) + GRACE,
    ...(listening.some((subscription) => failsClosed(event, subscription)) && { onFailure: "block" as const }),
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
