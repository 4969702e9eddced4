import { type EventName, factsOf, type Hook, longestSessionEnd, modelHookTimeouts } from "@hooks/protocol";
import type { Setup } from "../model.ts";

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

export function isBackground(hook: Hook): boolean {
  return hook.type === "command" && (hook.async === true || hook.asyncRewake === true);
}

function sessionEndTimeout(hook: Hook, { entries, env }: Setup): number {
  const standard = factsOf("SessionEnd").defaultTimeout;
  const override = Number(env.CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS) / 1000;
  if (override > 0) return Math.min(hook.timeout ?? override, override);
  const raisers = entries.filter(({ event, source, off }) => event === "SessionEnd" && !source.plugin && !off);
  const budget = Math.min(longestSessionEnd, Math.max(standard, ...raisers.map((entry) => entry.hook.timeout ?? 0)));
  return Math.min(hook.timeout ?? standard, budget);
}

/** The seconds that a hook gets. The client never ends a background hook, but a caller has to get an answer. */
export function timeoutOf(hook: Hook, event: EventName, setup: Setup): number {
  if (hook.type === "prompt" || hook.type === "agent") return hook.timeout ?? modelHookTimeouts[hook.type];
  if (event === "SessionEnd") return sessionEndTimeout(hook, setup);
  return hook.timeout ?? factsOf(event).defaultTimeout;
}
