import type { Answer } from "@hooks/core/runtime";

/** The merged answer, with the parts that tests ask about most picked out. */
export interface Result extends Answer {
  /** Why it denied, asked or allowed. */
  readonly reason: string | undefined;
  /** What Claude is told. */
  readonly context: string | undefined;
  /** What the user is told. */
  readonly notice: string | undefined;
  /** `name: cause`, for each handler that threw, timed out or gave an answer that the event cannot carry. */
  readonly failures: readonly string[];
}

export function resultOf(answer: Answer): Result {
  const { output, decision, outcomes } = answer;
  const reasons = outcomes.flatMap(({ verdicts }) => verdicts).filter(({ kind }) => kind === decision);
  return {
    ...answer,
    reason: decision && [...new Set(reasons.map(({ value }) => value))].join("\n\n"),
    context: (output?.hookSpecificOutput as { additionalContext?: string } | undefined)?.additionalContext,
    notice: output?.systemMessage,
    failures: outcomes.flatMap(({ handler, failure }) => (failure === undefined ? [] : [`${handler}: ${failure}`])),
  };
}
