import { type AcceptedOutput, type Decision, type EventName, factsOf } from "@hooks/protocol";
import type { Json } from "../model.ts";
import { asObject } from "../sources/json.ts";
import type { Answer } from "./answer.ts";

type Decided = Pick<Answer, "decision" | "reason">;

function decidedBy({ decision, reason, hookSpecificOutput = {} }: AcceptedOutput, event: EventName): Decided {
  const blocked: Decided = decision === "block" ? { decision: "deny", reason } : {};
  switch (factsOf(event).blockChannel) {
    case "permissionDecision": {
      const { permissionDecision, permissionDecisionReason = reason } = hookSpecificOutput;
      if (decision === "block" && permissionDecision !== "deny") return blocked;
      const said = permissionDecision ?? (decision === "approve" ? "allow" : undefined);
      return said ? { decision: said as Decision, reason: permissionDecisionReason as string | undefined } : {};
    }
    case "decisionObject": {
      const { behavior, message } = asObject(hookSpecificOutput.decision);
      return { decision: behavior as Decision | undefined, reason: message as string | undefined };
    }
    case "action":
      return hookSpecificOutput.action === "decline" ? { decision: "deny", reason } : blocked;
    case "decision":
      return blocked;
    case "exitCode":
      // Undocumented, but the client takes it on the events that can keep Claude working.
      return factsOf(event).blockEffect === "keepWorking" ? blocked : {};
    default:
      return {};
  }
}

/** What the client makes of a valid JSON answer on this event. */
export function jsonAnswer(output: AcceptedOutput, event: EventName): Answer {
  const facts = factsOf(event);
  const {
    hookEventName,
    permissionDecision,
    permissionDecisionReason,
    decision,
    additionalContext,
    ...specific
  }: Json = output.hookSpecificOutput ?? {};
  const { behavior, message, interrupt, ...granted } = asObject(decision);
  const { terminalSequence } = output;
  const halts = (output.continue === false && facts.honoursContinue) || interrupt === true;
  return {
    ...decidedBy(output, event),
    ...(halts && { halt: output.stopReason ?? "" }),
    context: (additionalContext as string | undefined) || undefined,
    notice: (facts.showsSystemMessage && output.systemMessage) || undefined,
    fields: { ...specific, ...granted, ...(terminalSequence && { terminalSequence }) },
  };
}
