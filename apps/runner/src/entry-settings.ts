import type { Handler } from "@hooks/core";
import { failsClosed, longestWait, subscriptions } from "@hooks/core/runtime";
import { type EventName, uniteMatchers } from "@hooks/protocol/facts";

/** What the client has to know about one event's entry, whichever transport carries it. */
export interface EntrySettings {
  readonly matcher?: string;
  /** Seconds. */
  readonly timeout: number;
  readonly onFailure?: "block";
}

/** Seconds for Node to start and for the runner to answer after the last deadline. */
const GRACE = 2;

/** Undefined when no handler listens. */
export function entrySettings(
  handlers: readonly Handler[],
  event: EventName,
  background: boolean,
): EntrySettings | undefined {
  const listening = subscriptions(handlers, event, background);
  if (listening.length === 0) return undefined;
  const matcher = uniteMatchers(
    event,
    listening.map(({ listener }) => listener.matcher),
  );
  return {
    ...(matcher !== undefined && { matcher }),
    timeout: Math.ceil(longestWait(handlers, event, background)) + GRACE,
    ...(listening.some((subscription) => failsClosed(event, subscription)) && { onFailure: "block" as const }),
  };
}
