import { type EventName, factsOf, type Hook } from "@hooks/protocol";
import { asObject } from "../sources/json.ts";
import type { Answer } from "./answer.ts";
import { parseJson } from "./stdout.ts";

/** What the client makes of a model's `{ ok, reason }`. */
export function modelAnswer(hook: Hook, event: EventName, text: string): Answer {
  const { ok, reason, impossible } = asObject(parseJson(text.trim().replace(/^```\w*|```$/g, "")));
  if (typeof ok !== "boolean") return { failure: "the model's reply is not a verdict" };
  const { blockEffect, blockingExit, honoursContinue } = factsOf(event);
  const atStop = event === "Stop" || event === "SubagentStop";
  if (ok || !blockingExit || (atStop && impossible === true && hook.type === "prompt")) return {};
  const why = String(reason ?? "");
  const halts = hook.type === "prompt" && !hook.continueOnBlock && honoursContinue && blockEffect !== "keepWorking";
  return { decision: "deny", reason: why, ...(halts && { halt: why }) };
}
