import { contextEvents, type Decision, type EventName, factsOf } from "@hooks/protocol/facts";
import type { AnyListener } from "../handler.ts";
import { allow, deny, type Verdict } from "../verdicts.ts";
import { isDecision, merge } from "./merge.ts";
import { isBackground } from "./schedule.ts";

const TEXT_KINDS = ["additionalContext", "systemMessage", "classifierContext", "stopReason", "wake"];
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the sequences that the client lets through
const TERMINAL_SEQUENCES = /^(?:\x07|\x1b\](?:[0129]|99|777);[^\x00-\x1f\x7f-\x9f]*(?:\x07|\x1b\\))*$/;

function isVerdict(said: unknown): said is Verdict {
  return typeof said === "object" && said !== null && typeof (said as Verdict).kind === "string";
}

async function problemWith(event: EventName, listener: AnyListener, verdict: Verdict): Promise<string | undefined> {
  const { kind, value } = verdict;
  if (value === undefined) return "has no value";
  if ((isDecision(kind) || TEXT_KINDS.includes(kind)) && typeof value !== "string") return "needs text";
  if (kind === "wake") return listener.asyncRewake ? undefined : "needs `asyncRewake: true`";
  if (isBackground(listener) && !["additionalContext", "systemMessage"].includes(kind)) {
    return "comes too late from a background listener";
  }
  if (isDecision(kind)) {
    return factsOf(event).decisions.includes(kind as Decision) ? undefined : `cannot be carried by ${event}`;
  }
  // These are text, as checked above, and starting zod would cost more than the rest of the answer.
  if (kind === "systemMessage" || (kind === "additionalContext" && contextEvents.includes(event))) return undefined;
  // The client drops the whole field for one bad sequence, which would silence the other handlers too.
  if (kind === "terminalSequence" && !(typeof value === "string" && TERMINAL_SEQUENCES.test(value))) {
    return "may hold only BEL and OSC 0, 1, 2, 9, 99 and 777";
  }
  // PermissionRequest's fields only show inside a decision.
  const carrier = event === "PermissionRequest" ? [kind === "interrupt" ? deny("") : allow()] : [];
  const { output } = merge(event, [{ handler: "", guard: false, verdicts: [...carrier, verdict] }]);
  const { outputSchema } = await import("./output-schema.ts");
  const issue = outputSchema(event).safeParse(output ?? {}).error?.issues[0];
  if (!issue) return undefined;
  return issue.code === "unrecognized_keys" ? `cannot be carried by ${event}` : `is invalid at ${issue.path.join(".")}`;
}

/** Returns what a handler said as plain data, or throws if the client could not act on it. */
export async function checkVerdicts(
  event: EventName,
  listener: AnyListener,
  said: readonly unknown[],
): Promise<Verdict[]> {
  const verdicts: unknown[] = JSON.parse(JSON.stringify(said));
  for (const verdict of verdicts) {
    if (!isVerdict(verdict)) throw new Error("it returned something other than a verdict such as deny(…)");
    const problem = await problemWith(event, listener, verdict);
    if (problem) throw new Error(`its ${verdict.kind} verdict ${problem}`);
  }
  return verdicts as Verdict[];
}
