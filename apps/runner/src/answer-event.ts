import type { Handler } from "@hooks/core";
import { type Answer, type DispatchOptions, dispatch, type Payload } from "@hooks/core/runtime";
import { CANARY_FIELD } from "@hooks/log";
import { logOutcomes } from "./log/log-outcomes.ts";

/** Dispatches one event and records what came of it. A canary goes only to the guard that it names. */
export async function answerEvent(
  handlers: readonly Handler[],
  payload: Payload,
  options: DispatchOptions,
): Promise<Answer> {
  const canary = payload[CANARY_FIELD];
  const running = canary ? handlers.filter(({ definition }) => definition.name === canary) : handlers;
  const answer = await dispatch(running, payload, options);
  await logOutcomes(answer.outcomes, payload, options.env);
  return answer;
}
