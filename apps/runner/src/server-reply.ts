import type { Handler } from "@hooks/core";
import type { Answer } from "@hooks/core/runtime";
import type { EventName } from "@hooks/protocol/facts";
import { renderCommandResult } from "./command/render.ts";
import { entrySettings } from "./entry-settings.ts";

/** An answer from something that has no exit code: a hook's JSON or, with `failed`, the text of an error. */
export interface ServerReply {
  readonly text: string;
  readonly failed: boolean;
}

/** Only a failure stops these events. */
export function isRefusedByFailing(event: EventName): boolean {
  return event === "WorktreeCreate" || event === "WorktreeRemove";
}

/** On every other event, the client takes a block in the place of exit code 2. */
export function withoutExitCode({ output, exitMessage }: Answer): object {
  return exitMessage === undefined ? (output ?? {}) : { ...output, decision: "block", reason: exitMessage };
}

/** It fails exactly where the command hook would. */
export function serverReply(handlers: readonly Handler[], event: EventName, answer: Answer): ServerReply {
  const hasFailure = answer.outcomes.some(({ failure }) => failure);
  const guarded = hasFailure && entrySettings(handlers, event, false)?.onFailure === "block";
  const { exitCode, stderr } = renderCommandResult(event, answer, guarded);
  const failed = exitCode === 1 || (exitCode === 2 && isRefusedByFailing(event));
  return { text: failed ? stderr.trimEnd() : JSON.stringify(withoutExitCode(answer)), failed };
}
