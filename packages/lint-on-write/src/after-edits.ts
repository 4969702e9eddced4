import { realPath, type Written } from "@hooks/changes";
import { type Context, context, notice } from "@hooks/core";
import { check } from "./check.ts";
import { noteCompany } from "./company.ts";
import * as say from "./messages.ts";
import type { Options } from "./options.ts";
import { untoldProblems } from "./problems.ts";
import { subjectsAmong } from "./subjects.ts";

/** It never denies, because on PostToolBatch that would end the turn. */
export async function afterEdits(written: Written, agent: string, ctx: Context<Options>): Promise<say.Said> {
  if (agent) noteCompany(ctx);
  const { subjects, pastLimits } = subjectsAmong(ctx, written.keys());
  const edited = subjects.map((subject) => ({ ...subject, edits: { agent, calls: written.get(subject.file) ?? [] } }));
  const { findings, failures } = await check(ctx, edited);
  return [
    ...(findings.length > 0 ? [context(say.introduced(findings, realPath(ctx.cwd)))] : []),
    ...untoldProblems(ctx, failures, pastLimits).flatMap(({ fact, withAdvice }) => [context(fact), notice(withAdvice)]),
  ];
}
