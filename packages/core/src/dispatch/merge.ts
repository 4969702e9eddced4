import type { HookOutput } from "@hooks/protocol";
import { type Decision, type EventName, factsOf, outputLimits } from "@hooks/protocol/facts";
import type { ElicitationResponse } from "../verdicts.ts";
import { joinText } from "./join-text.ts";
import type { Outcome } from "./outcome.ts";

/** What all the handlers of an event said, as one answer that any transport can send. */
export interface Answer {
  readonly output?: HookOutput;
  readonly decision?: Decision;
  /** Text that no JSON field can carry: it takes exit code 2 and stderr. */
  readonly exitMessage?: string;
  readonly outcomes: readonly Outcome[];
}

type Fields = Record<string, unknown>;

const STRICTNESS: Readonly<Record<string, number>> = { allow: 1, ask: 2, defer: 3, deny: 5 };
// An interactive client ignores `defer`, so letting it win would run the call that a guard wanted to ask about.
const GUARD_ASK = 4;
const ACTION_STRICTNESS = ["accept", "cancel", "decline"];
const TOP_LEVEL = ["systemMessage", "stopReason", "terminalSequence", "suppressOutput"];

export function isDecision(kind: string): boolean {
  return Object.hasOwn(STRICTNESS, kind);
}

const joined = (texts: unknown[]): string => joinText(texts as string[], outputLimits.text);

/** How several handlers' values for one field combine. For any other field, the last one wins. */
const combiners: Readonly<Record<string, (values: unknown[]) => unknown>> = {
  additionalContext: joined,
  systemMessage: joined,
  initialUserMessage: joined,
  stopReason: joined,
  wake: joined,
  classifierContext: (texts: unknown[]): string => joinText(texts as string[], outputLimits.classifierContext),
  terminalSequence: (sequences: unknown[]): string => sequences.join(""),
  watchPaths: (lists: unknown[]): unknown[] => [...new Set(lists.flat())],
  updatedPermissions: (lists: unknown[]): unknown[] => lists.flat(),
  action: (responses: unknown[]): unknown =>
    (responses as ElicitationResponse[]).reduce((kept, next) =>
      ACTION_STRICTNESS.indexOf(next.action) >= ACTION_STRICTNESS.indexOf(kept.action) ? next : kept,
    ),
};

function strictest(outcomes: readonly Outcome[]): Decision | undefined {
  let winner: Decision | undefined;
  let highest = 0;
  for (const { guard, verdicts } of outcomes) {
    for (const { kind } of verdicts) {
      const rank = guard && kind === "ask" ? GUARD_ASK : (STRICTNESS[kind] ?? 0);
      if (rank > highest) [winner, highest] = [kind as Decision, rank];
    }
  }
  return winner;
}

function permissionRequestFields(decision: Decision | undefined, reason: string, fields: Fields): Fields {
  const { updatedInput, updatedPermissions, interrupt, ...rest } = fields;
  if (decision === "allow") return { ...rest, decision: { behavior: "allow", updatedInput, updatedPermissions } };
  if (decision === "deny") return { ...rest, decision: { behavior: "deny", message: reason, interrupt } };
  return rest;
}

export function merge(event: EventName, outcomes: readonly Outcome[]): Answer {
  const said = new Map<string, unknown[]>();
  for (const { kind, value } of outcomes.flatMap(({ verdicts }) => verdicts)) {
    said.set(kind, [...(said.get(kind) ?? []), value]);
  }
  if (said.size === 0) return { outcomes };

  const top: Fields = {};
  let specific: Fields = {};
  let exitMessage: string | undefined;
  for (const [kind, values] of said) {
    if (isDecision(kind)) continue;
    const value = combiners[kind]?.(values) ?? values.at(-1);
    if (kind === "wake") exitMessage = value as string;
    else if (kind === "action") Object.assign(specific, value);
    else (TOP_LEVEL.includes(kind) ? top : specific)[kind] = value;
  }
  if (said.has("stopReason")) top.continue = false;

  const decision = strictest(outcomes);
  const reason = joined(decision ? (said.get(decision) ?? []) : []);
  const channel = factsOf(event).blockChannel;
  if (channel === "decisionObject") {
    specific = permissionRequestFields(decision, reason, specific);
    if (decision === "ask") top.systemMessage = joined([top.systemMessage, reason]);
  } else if (decision && channel === "permissionDecision") {
    Object.assign(specific, { permissionDecision: decision, permissionDecisionReason: reason || undefined });
    if (decision === "deny") delete specific.updatedInput;
  } else if (decision && channel === "decision") Object.assign(top, { decision: "block", reason });
  else if (decision && channel === "action") specific = { action: "decline" };
  else if (decision) exitMessage = reason;

  if (Object.keys(specific).length > 0) top.hookSpecificOutput = { hookEventName: event, ...specific };
  // The round trip drops the fields left undefined above.
  const output = Object.keys(top).length > 0 ? JSON.parse(JSON.stringify(top)) : undefined;
  return { output, decision, exitMessage, outcomes };
}
