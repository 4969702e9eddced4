import { basename } from "node:path";
import { type Context, notice, terminal, type Verdict } from "@hooks/core";
import { messages } from "./messages.ts";
import type { Options } from "./options.ts";
import { detectForm, oneLine, sequenceFor } from "./sequences.ts";
import { type Announcement, post } from "./webhook.ts";

const WEBHOOK_FAILURE = "webhook-failure";

/** `detail` is from the conversation, so it goes to the terminal and never to the webhook. */
export async function announce(
  ctx: Context<Options>,
  { detail, ...news }: Omit<Announcement, "title"> & { readonly detail?: string },
): Promise<Verdict<"terminalSequence"> | undefined> {
  const { terminal: form, webhookEnv } = ctx.options;
  const title = oneLine(messages.title(basename(ctx.projectDir)));
  const url = ctx.env[webhookEnv]?.trim();
  const cause = url && (await post(url, { ...news, title, message: oneLine(news.message) }));
  if (cause) ctx.state.set(WEBHOOK_FAILURE, messages.webhookFailed(webhookEnv, cause));
  if (form === "none") return undefined;
  const body = detail ? `${news.message}. ${detail}` : news.message;
  return terminal(sequenceFor(form === "auto" ? detectForm(ctx.env) : form, title, body));
}

/** The client drops a notice on Notification and StopFailure, so a failure waits for an event that shows one. */
export function webhookNotice(ctx: Context): Verdict<"systemMessage"> | undefined {
  const failure = ctx.state.get<string>(WEBHOOK_FAILURE);
  return failure && ctx.state.once("webhook-failure-told") ? notice(failure) : undefined;
}
