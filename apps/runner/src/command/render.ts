import type { Answer } from "@hooks/core/runtime";
import type { SpecificOutput } from "@hooks/protocol";
import { type EventName, factsOf } from "@hooks/protocol/facts";

export interface CommandResult {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: 0 | 1 | 2;
}

/** An answer in the form that a command hook gives it. */
export function renderCommandResult(event: EventName, answer: Answer, guarded: boolean): CommandResult {
  const { output, exitMessage, outcomes } = answer;
  const json = output && event !== "WorktreeCreate" ? `${JSON.stringify(output)}\n` : "";
  if (exitMessage !== undefined) return { stdout: json, stderr: `${exitMessage}\n`, exitCode: 2 };

  const stderr = outcomes.map(({ handler, failure }) => (failure ? `${handler}: ${failure}\n` : "")).join("");
  if (event === "WorktreeCreate") {
    const path = (output?.hookSpecificOutput as SpecificOutput<"WorktreeCreate"> | undefined)?.worktreePath;
    if (path) return { stdout: `${path}\n`, stderr, exitCode: 0 };
    return { stdout: "", stderr: stderr || "No WorktreeCreate handler returned worktree(path).\n", exitCode: 1 };
  }
  // Where the client throws notices away, a failing exit is the only way to show that a handler broke.
  // On a guarded entry that would block the action.
  const onlyFailures = stderr !== "" && outcomes.every(({ failure, verdicts }) => failure || verdicts.length === 0);
  if (onlyFailures && !guarded && !factsOf(event).showsSystemMessage) return { stdout: "", stderr, exitCode: 1 };
  return { stdout: json, stderr, exitCode: 0 };
}
