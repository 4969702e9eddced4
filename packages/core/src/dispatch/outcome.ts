import { type EventName, factsOf } from "@hooks/protocol/facts";
import { ask, deny, notice, type Verdict } from "../verdicts.ts";
import { failsClosed, isGuard, type Subscription } from "./schedule.ts";

/** What one handler said about one event. */
export interface Outcome {
  readonly handler: string;
  readonly guard: boolean;
  readonly verdicts: readonly Verdict[];
  /** Set when the handler broke. `verdicts` then holds what is said in its place. */
  readonly failure?: string;
}

export function outcomeOf(subscription: Subscription, verdicts: readonly Verdict[]): Outcome {
  return { handler: subscription.handler.definition.name, guard: isGuard(subscription), verdicts };
}

export function describeError(error: unknown): string {
  try {
    return typeof error === "object" && error && "message" in error ? String(error.message) : String(error);
  } catch {
    return "it threw something that has no text";
  }
}

export function failedOutcome(event: EventName, subscription: Subscription, failure: string): Outcome {
  const { name } = subscription.handler.definition;
  if (!failsClosed(event, subscription)) {
    return { ...outcomeOf(subscription, [notice(`${name} failed on ${event} and was skipped: ${failure}`)]), failure };
  }
  // On PermissionRequest, asking means leaving the client's own dialog in place.
  const canAsk = factsOf(event).decisions.includes("ask") || event === "PermissionRequest";
  return { ...outcomeOf(subscription, [(canAsk ? ask : deny)(`${name} could not check this: ${failure}`)]), failure };
}
