import { realPath } from "@hooks/changes";
import { type Context, context, notice } from "@hooks/core";
import { withdrawEdits } from "./announcements.ts";
import { check } from "./check.ts";
import * as say from "./messages.ts";
import type { Options } from "./options.ts";
import { untoldProblems } from "./problems.ts";
import { subjectsAmong } from "./subjects.ts";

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
