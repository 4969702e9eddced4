import type { HookInput } from "@hooks/protocol";

export type Switch = HookInput<"PreModelSwitch" | "PostModelSwitch">;

const PRICING = new Map([
  ["catalog", "at list price"],
  ["configured", "at your organization's rates"],
  ["default", "as a guess, since this model has no known price"],
]);

/** By hand, because the first use of Intl takes longer than the rest of the hook. */
function tokens(count: number): string {
  return `${String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",")} tokens`;
}

/** A subscriber pays in usage and no field shows the plan, so the tokens lead and the price is an aside. */
function price(usd: number | undefined, basis: string | undefined): string {
  if (typeof usd !== "number") return "";
  return ` (${usd < 0.01 ? "under $0.01" : `about $${usd.toFixed(2)}`}${basis ? ` ${basis}` : ""})`;
}

function duration(seconds: number): string {
  if (seconds < 2 * 3600) return `${Math.round(seconds / 60)} minutes`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)} hours` : `${Math.round(seconds / 86_400)} days`;
}

function loss(event: Switch): string {
  const estimate = price(event.estimated_cache_write_usd, PRICING.get(event.pricing));
  return `${tokens(event.context_tokens)} have to be cached again on ${event.to_model}${estimate}.`;
}

export const messages = {
  cost: (event: Switch): string => `model-switch-cost: this switch leaves a warm cache behind. ${loss(event)}`,
  confirm: (event: Switch, limit: number): string =>
    `${messages.cost(event)} That is above the $${limit} set in confirmAboveUsd.`,
  tooCostly: (event: Switch, limit: number): string =>
    `${messages.cost(event)} That is above the $${limit} set in denyAboveUsd. After /clear there is nothing to cache again.`,
  denied: (event: Switch, name: string): string =>
    `model-switch-cost: ${event.to_model} is refused, because denyModels lists "${name}". Choose another model.`,
  notAllowed: (event: Switch, allowed: readonly string[]): string =>
    `model-switch-cost: ${event.to_model} is not in allowModels. Choose one of: ${allowed.join(", ")}.`,
  automatic: (event: Switch, losesCache: boolean): string =>
    `model-switch-cost: Claude Code switched from ${event.from_model} to ${event.to_model}.${losesCache ? ` ${loss(event)}` : ""}`,
  coldResume(count: number, idleSeconds: number | undefined, usd: number | undefined): string {
    const idle = typeof idleSeconds === "number" ? ` after ${duration(idleSeconds)} idle` : "";
    return (
      `model-switch-cost: the cache has likely expired${idle}. The next message caches ${tokens(count)} again${price(usd, "by Claude Code's estimate")}. ` +
      "If you do not need this history, /clear avoids that; /compact still has to read it all."
    );
  },
};
