import { ask, context, deny, notice, type Verdict } from "@hooks/core";
import type { HookInput } from "@hooks/protocol";
import { messages, type Switch } from "./messages.ts";
import { isSameModel, namesTarget } from "./models.ts";
import type { Options } from "./options.ts";

function losesCache(event: Switch): boolean {
  const staysPut = typeof event.from_model === "string" && isSameModel(event.from_model, event.to_model);
  return event.prompt_cache_warm === true && event.context_tokens > 0 && !staysPut;
}

/** It never answers `allow`, which would remove Claude Code's own confirmation. */
export function beforeSwitch(
  event: HookInput<"PreModelSwitch">,
  { allowModels, denyModels, confirmAboveUsd = Infinity, denyAboveUsd = Infinity }: Options,
): Verdict<"deny" | "ask" | "systemMessage"> | undefined {
  const isTarget = (name: string): boolean => namesTarget(name, event);
  const refused = denyModels?.find(isTarget);
  if (refused) return deny(messages.denied(event, refused));
  if (allowModels && !allowModels.some(isTarget)) return deny(messages.notAllowed(event, allowModels));
  if (!losesCache(event)) return undefined;

  const usd = event.estimated_cache_write_usd;
  if (usd > denyAboveUsd) return deny(messages.tooCostly(event, denyAboveUsd));
  // An SDK host has no dialog to show, and would take the question for a refusal.
  if (usd > confirmAboveUsd && event.source !== "sdk") return ask(messages.confirm(event, confirmAboveUsd));
  return notice(messages.cost(event));
}

export function afterSwitch(
  event: HookInput<"PostModelSwitch">,
  { guidance = {}, reportAutomatic }: Options,
): Verdict<"additionalContext" | "systemMessage">[] {
  const advice = Object.entries(guidance).flatMap(([name, text]) => (namesTarget(name, event) ? [context(text)] : []));
  const isReported = reportAutomatic && event.source === "auto";
  return isReported ? [...advice, notice(messages.automatic(event, losesCache(event)))] : advice;
}

export function onResume(event: HookInput<"SessionStart">): Verdict<"systemMessage"> | undefined {
  if (event.prompt_cache_likely_expired !== true || !event.context_tokens) return undefined;
  return notice(
    messages.coldResume(event.context_tokens, event.seconds_since_last_response, event.estimated_cache_write_usd),
  );
}
