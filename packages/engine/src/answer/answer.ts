import { type Decision, type EventName, factsOf, type Hook, honoursOnFailure } from "@hooks/protocol";
import type { Json } from "../model.ts";
import type { Reply } from "../run/call.ts";
import { isBackground } from "../run/timeouts.ts";
import { jsonAnswer } from "./json-answer.ts";
import { modelAnswer } from "./model-answer.ts";
import { readStdout, type Stdout } from "./stdout.ts";

/** What the client takes from one hook. What it would throw away on this event is left out. */
export interface Answer {
  /** Every way of blocking is a `deny`. */
  readonly decision?: Decision;
  readonly reason?: string;
  /** Set, if only to "", when the hook ends the turn. */
  readonly halt?: string;
  /** For Claude. */
  readonly context?: string;
  /** For the user. */
  readonly notice?: string;
  /** The other output fields, such as `updatedInput`. */
  readonly fields?: Json;
  /** Set when the hook broke. If that blocks, `decision` says so. */
  readonly failure?: string;
}

export function failsClosed(hook: Hook): boolean {
  return "onFailure" in hook && hook.onFailure === "block";
}

export function failedAnswer(hook: Hook, event: EventName, failure: string, timedOut = false): Answer {
  const { blockingExit, timeoutBlocks } = factsOf(event);
  const asksModel = hook.type === "prompt" || hook.type === "agent";
  const blocks =
    blockingExit === "nonZero" ||
    (timedOut && timeoutBlocks) ||
    (failsClosed(hook) && honoursOnFailure(event) && !asksModel && !isBackground(hook));
  return blocks ? { failure, decision: "deny", reason: failure } : { failure };
}

/** Commands may print any text. A server may not, unless it is an MCP tool that nothing depends on. */
function misfit(hook: Hook, event: EventName, stdout: Stdout, text: string): string | undefined {
  if (stdout.kind === "broken") return stdout.problem;
  if (text === "" || hook.type === "command") return undefined;
  if (hook.type === "http") return stdout.kind === "text" ? "its response is not a JSON object" : undefined;
  const isStrict = failsClosed(hook) && factsOf(event).blockEffect === "prevent";
  if (!isStrict || event === "PreCompact" || event === "WorktreeCreate" || /^\{\s*\}$/.test(text)) return undefined;
  const answers = stdout.kind === "json" && Object.keys(stdout.output).some((key) => key !== "reason");
  return answers ? undefined : "its result is not a hook's answer";
}

function textAnswer(event: EventName, text: string): Answer {
  if (event === "WorktreeCreate" && text) return { fields: { worktreePath: text.split("\n").at(-1)?.trim() } };
  return text && factsOf(event).stdoutIsContext ? { context: text } : {};
}

export function answerOf(hook: Hook, event: EventName, reply: Reply): Answer {
  if (hook.type === "prompt" || hook.type === "agent") return modelAnswer(hook, event, reply.stdout);
  const { exitCode = 0 } = reply;
  const { blockingExit, blockChannel } = factsOf(event);
  const stderr = reply.stderr.trim();
  const stdout = readStdout(event, reply.stdout);
  const said = stdout.kind === "json" ? jsonAnswer(stdout.output, event) : {};
  const badExit = `it exited with ${exitCode}${stderr && `: ${stderr}`}`;

  if (exitCode !== 0 && blockingExit === "nonZero") return failedAnswer(hook, event, badExit);
  if (exitCode === 2 && blockingExit) {
    const reason = (said.decision === "deny" && said.reason) || stderr;
    return { ...(blockChannel !== "action" && said), decision: "deny", reason };
  }
  const problem = misfit(hook, event, stdout, reply.stdout.trim());
  if (problem) return failedAnswer(hook, event, problem);
  if (exitCode === 0) return stdout.kind === "text" ? textAnswer(event, stdout.text) : said;
  if (stdout.kind !== "json") return failedAnswer(hook, event, badExit);
  const failed = failedAnswer(hook, event, badExit);
  return failed.decision && said.decision !== "deny" ? { ...said, ...failed } : said;
}
