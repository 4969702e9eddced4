import {
  type Decision,
  decisionPrecedence,
  type EventName,
  factsOf,
  outputLimits,
  previewLength,
} from "@hooks/protocol";
import type { Json } from "../model.ts";
import type { Answer } from "./answer.ts";

/** What follows from all the answers to one event. */
export interface Outcome {
  /** Missing when the client carries on as it would without hooks. */
  readonly decision?: Decision;
  /** Those of the hooks that gave the winning decision. */
  readonly reasons: readonly string[];
  /** Set, if only to "", when the turn ends. */
  readonly halt?: string;
  /** For Claude. */
  readonly context: readonly string[];
  /** For the user. */
  readonly notices: readonly string[];
  /** The other output fields, such as `updatedInput`. Of two values, the last to arrive wins. */
  readonly fields: Json;
}

function limited(text: string): string {
  if (text.length <= outputLimits.text) return text;
  return `${text.slice(0, previewLength)}\n[All ${text.length} characters go to a file, and only its path is passed on.]`;
}

function mergeFields(answers: readonly Answer[]): Record<string, unknown> {
  const fields = Object.assign({}, ...answers.map((answer) => answer.fields));
  if (fields.watchPaths) fields.watchPaths = [...new Set(answers.flatMap((answer) => answer.fields?.watchPaths ?? []))];
  return fields;
}

/** Where the event, or the kind of session, changes what a hook's decision means. */
function heeded(answer: Answer, event: EventName, payload: Json, interactive: boolean): Answer {
  const { decision, fields } = answer;
  if (event === "ConfigChange" && payload.source === "policy_settings") return {};
  if (event !== "PreSkillShellCommand") return decision === "defer" && interactive ? {} : answer;
  const refuses = (decision && decision !== "allow") || fields?.updatedInput;
  return { ...answer, decision: refuses ? "deny" : undefined };
}

/** `arrived` is in the order in which the hooks finished. */
export function combine(arrived: readonly Answer[], event: EventName, payload: Json, interactive: boolean): Outcome {
  let answers = arrived.map((answer) => heeded(answer, event, payload, interactive));
  if (event === "WorktreeCreate" && answers.length > 0) {
    const made = answers.find(({ fields }) => fields?.worktreePath);
    answers = made ? [made] : answers.map(({ reason = "it gave no path" }) => ({ decision: "deny", reason }));
  }
  if (event === "PermissionRequest") {
    // The client acts on the first decision, and does not wait for a stricter one.
    const first = answers.findIndex((answer) => answer.decision);
    if (first >= 0) answers = answers.slice(0, first + 1);
  }
  const { decisions } = factsOf(event);
  const decision = decisionPrecedence.find(
    (one) => decisions.includes(one) && answers.some((answer) => answer.decision === one),
  );
  const fields = mergeFields(answers);
  if (decision === "deny" || decision === "defer") delete fields.updatedInput;
  return {
    decision,
    reasons: answers.flatMap((answer) => (decision && answer.decision === decision && answer.reason) || []),
    halt: answers.findLast(({ halt }) => halt !== undefined)?.halt,
    context: answers.flatMap(({ context }) => context ?? []).map(limited),
    notices: answers.flatMap(({ notice }) => notice ?? []).map(limited),
    fields,
  };
}
