import type { EventName } from "@hooks/protocol/facts";
import { type Context, createContext, type EventScope } from "../context.ts";
import { describeError, failedOutcome, type Outcome, outcomeOf } from "./outcome.ts";
import { deadlineOf, type Subscription } from "./schedule.ts";

const PROMISE_TURNS = 100;

/** Each handler gets its own copy, so that changing it cannot mislead a guard. Strings are shared. */
function copy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copy(field)]));
}

function withDeadline(work: Promise<unknown>, seconds: number, onExpiry: (reason: Error) => void): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let settled = false;
    let timer: NodeJS.Timeout | undefined;
    const expire = (): void => {
      const reason = new Error(`no answer within ${seconds} s`);
      reject(reason);
      onExpiry(reason);
    };
    work.then(resolve, reject).then(() => {
      settled = true;
      if (timer) clearTimeout(timer);
    });
    // A process's first timer is costly, and most handlers finish without waiting for anything but promises.
    const wait = (turns: number): void => {
      if (settled) return;
      if (turns > 0) void Promise.resolve(turns - 1).then(wait);
      else timer = setTimeout(expire, seconds * 1000);
    };
    wait(PROMISE_TURNS);
  });
}

/** Never rejects: a failure of any kind becomes part of the outcome. */
export async function runListener(
  event: EventName,
  payload: object,
  subscription: Subscription,
  scope: EventScope,
): Promise<Outcome> {
  const { handler, listener } = subscription;
  let controller: AbortController | undefined;
  const abortController = (): AbortController => {
    controller ??= new AbortController();
    return controller;
  };
  try {
    const ctx = createContext(handler, scope, () => abortController().signal);
    const work = Promise.resolve(listener.run(copy(payload) as never, ctx as Context<never>));
    const reply = await withDeadline(work, deadlineOf(event, listener), (reason) => abortController().abort(reason));
    const said = [reply].flat().filter((verdict) => verdict !== undefined && verdict !== null);
    if (said.length === 0) return outcomeOf(subscription, []);
    const { checkVerdicts } = await import("./check-verdicts.ts");
    return outcomeOf(subscription, await checkVerdicts(event, listener, said));
  } catch (error) {
    return failedOutcome(event, subscription, describeError(error));
  }
}
