import { readText, realPath, rootOf, stampOf, writtenFile } from "@hooks/changes";
import { type Context, context, notice, type ToolEvent } from "@hooks/core";
import { announceEdit, withdrawEdits } from "./announcements.ts";
import { check } from "./check.ts";
import { lastSeen, recall, remember } from "./memory.ts";
import * as say from "./messages.ts";
import type { Options } from "./options.ts";
import { LARGEST_FILE, mayBeChecked } from "./plan.ts";
import { untoldProblems } from "./problems.ts";
import { subjectsAmong } from "./subjects.ts";

/** Notes the text that the edit starts from. */
export async function beforeEdit(
  event: ToolEvent<"PreToolUse", "Write|Edit">,
  ctx: Context<Options>,
): Promise<undefined> {
  const file = writtenFile(event, ctx.cwd);
  if (!file || !mayBeChecked(ctx, file) || !rootOf(ctx, file)) return;
  await announceEdit(ctx, event.agent_id ?? "", file);
  const stamp = stampOf(file);
  const previous = recall(ctx, file);
  if (previous?.isPending || (stamp?.size ?? 0) > LARGEST_FILE) return;
  const text = readText(file) ?? "";
  const isKnown = previous && lastSeen(previous) === text;
  const memory = isKnown ? previous : { text, changed: stamp?.changed, previous, findings: {} };
  remember(ctx, file, { ...memory, isPending: true });
}

/** It never denies, because on PostToolBatch that would end the turn. */
export async function afterEdits(written: readonly string[], agent: string, ctx: Context<Options>): Promise<say.Said> {
  withdrawEdits(ctx, agent);
  const { subjects, pastLimits } = await subjectsAmong(ctx, written);
  const { findings, failures } = await check(ctx, subjects);
  return [
    ...(findings.length > 0 ? [context(say.introduced(findings, realPath(ctx.cwd)))] : []),
    ...untoldProblems(ctx, failures, pastLimits).flatMap(({ fact, withAdvice }) => [context(fact), notice(withAdvice)]),
  ];
}
