import { join, posix } from "node:path";
import type { Handler } from "@hooks/core";
import { subscriptions } from "@hooks/core/runtime";
import type { Hook, MatcherGroup } from "@hooks/protocol";
import { type EventName, eventNames } from "@hooks/protocol/facts";
import { entrySettings } from "@hooks/runner";
import { BACKGROUND_FLAG, RESIDENT_SERVER, RESIDENT_TOOL, RUNNER_DIRECTORY, runnerFiles } from "@hooks/runner/layout";
import { canBeResident, inputTemplate } from "@hooks/runner/resident";
import type { Target } from "../target.ts";

export type Wiring = { readonly [Event in EventName]?: readonly MatcherGroup[] };

/** What an entry says about how it is reached. Undefined leaves the entry out. */
export type Carrier = (event: EventName, background: boolean) => Hook | undefined;

/** The runner's directory as seen from `launchDirectory`, which is given from the project's root. */
export function routeToRunner(launchDirectory: string): string {
  return `${posix.relative(`/${launchDirectory}`, "/.claude")}/${RUNNER_DIRECTORY}`;
}

/** The runner's path for a session that starts in `launchDirectory`. */
export function runnerScript({ scope, runnerDirectory }: Target, launchDirectory = "."): string {
  // The exec form expands neither `~` nor `$HOME`.
  if (scope === "user") return join(runnerDirectory, runnerFiles.entry);
  return `\${CLAUDE_PROJECT_DIR}/${routeToRunner(launchDirectory)}/${runnerFiles.entry}`;
}

/** One entry for each event that has listeners, and one more where some run in the background. */
export function wiringThrough(handlers: readonly Handler[], carrier: Carrier): Wiring {
  const groupFor = (event: EventName, background: boolean): MatcherGroup[] => {
    const settings = entrySettings(handlers, event, background);
    const hook = settings && carrier(event, background);
    if (!hook) return [];
    const { matcher, ...limits } = settings;
    return [{ ...(matcher !== undefined && { matcher }), hooks: [{ ...hook, ...limits }] }];
  };
  const entries = eventNames.map((event) => [event, [false, true].flatMap((late) => groupFor(event, late))] as const);
  return Object.fromEntries(entries.filter(([, groups]) => groups.length > 0));
}

/** The settings entries that these handlers need, and no others. */
export function wiringFor(handlers: readonly Handler[], script: string, resident = false): Wiring {
  return wiringThrough(handlers, (event, background): Hook => {
    // Only a command can run in the background.
    if (resident && !background && canBeResident(event)) {
      return { type: "mcp_tool", server: RESIDENT_SERVER, tool: RESIDENT_TOOL, input: inputTemplate(event) };
    }
    if (!background) return { type: "command", command: "node", args: [script, event] };
    const wakes = subscriptions(handlers, event, background).some(({ listener }) => listener.asyncRewake);
    const mode = wakes ? { asyncRewake: true } : { async: true };
    return { type: "command", command: "node", args: [script, event, BACKGROUND_FLAG], ...mode };
  });
}
