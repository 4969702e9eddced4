import { readText, rootOf, stampOf, writtenFile } from "@hooks/changes";
import type { Context, ToolEvent } from "@hooks/core";
import { announceEdit } from "./announcements.ts";
import { lastSeen, recall, remember } from "./memory.ts";
import type { Options } from "./options.ts";
import { LARGEST_FILE, tasksFor } from "./plan.ts";

/** Notes the text that the edit starts from. */
export async function beforeEdit(
  event: ToolEvent<"PreToolUse", "Write|Edit">,
  ctx: Context<Options>,
): Promise<undefined> {
  const file = writtenFile(event, ctx.cwd);
  const root = file && rootOf(ctx, file);
  if (!root || tasksFor(ctx, file, root).length === 0) return;
  await announceEdit(ctx, event.agent_id ?? "", file);
  const stamp = stampOf(file);
  const previous = recall(ctx, file);
  if (previous?.isPending || (stamp?.size ?? 0) > LARGEST_FILE) return;
  const text = readText(file) ?? "";
  const isKnown = previous && lastSeen(previous) === text;
  const memory = isKnown ? previous : { text, changed: stamp?.changed, previous, findings: {} };
  remember(ctx, file, { ...memory, isPending: true });
}
