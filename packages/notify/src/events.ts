import type { Context, Verdict } from "@hooks/core";
import type { HookInput } from "@hooks/protocol";
import { announce, webhookNotice } from "./announce.ts";
import { messages } from "./messages.ts";
import type { Options } from "./options.ts";

type Sequence = Verdict<"terminalSequence"> | undefined;
type Notice = Verdict<"systemMessage"> | undefined;

interface Turn {
  /** A `Date.now()` value. */
  readonly startedAt?: number;
  /** Absent while it runs, and after an end that was too soon to announce. */
  readonly end?: "announced" | "background";
}

const TURN = "turn";

const turnOf = (ctx: Context): Turn => ctx.state.get<Turn>(TURN) ?? {};

export function onPrompt(event: HookInput<"UserPromptSubmit">, ctx: Context): Notice {
  const { startedAt, end } = turnOf(ctx);
  // A background task's result arrives as a prompt, and carries on the turn that started the task.
  const isResult = event.source === "system" || event.prompt?.startsWith("<task-notification>");
  ctx.state.set(TURN, { startedAt: end === "background" && isResult ? startedAt : Date.now() } satisfies Turn);
  return webhookNotice(ctx);
}

export async function onStop(event: HookInput<"Stop">, ctx: Context<Options>): Promise<(Sequence | Notice)[]> {
  const { startedAt } = turnOf(ctx);
  const seconds = startedAt === undefined ? 0 : (Date.now() - startedAt) / 1000;
  const isLong = seconds >= ctx.options.longTurnSeconds;
  const end = event.background_tasks?.length ? "background" : isLong ? "announced" : undefined;
  ctx.state.set(TURN, { startedAt, end } satisfies Turn);
  if (end !== "announced") return [webhookNotice(ctx)];
  const { session_id, last_assistant_message: detail } = event;
  const sequence = await announce(ctx, { event: "finished", session_id, message: messages.finished(seconds), detail });
  return [sequence, webhookNotice(ctx)];
}

export function onFailure(event: HookInput<"StopFailure">, ctx: Context<Options>): Promise<Sequence> {
  const { session_id, error = "unknown", last_assistant_message: detail } = event;
  ctx.state.set(TURN, { end: "announced" } satisfies Turn);
  return announce(ctx, { event: "failed", session_id, message: messages.failed(error), detail });
}

export async function onNotification(event: HookInput<"Notification">, ctx: Context<Options>): Promise<Sequence> {
  // The client sends this a minute after any turn, when the user has been told or Claude is waiting for a task.
  if (event.notification_type === "idle_prompt" && turnOf(ctx).end) return undefined;
  return announce(ctx, { event: "input", session_id: event.session_id, message: event.message || messages.needsInput });
}
