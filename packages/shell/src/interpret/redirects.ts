import type { Redirection } from "unbash";
import { captureOutput, expandHereDoc, expandText, expandWord } from "../expand/word.ts";
import type { Frame } from "../frame.ts";
import { UNKNOWN } from "../model.ts";
import type { State } from "../state.ts";

/** The frame that a command with these redirections runs in. */
export function redirected(redirections: readonly Redirection[], state: State, frame: Frame): Frame {
  if (redirections.length === 0) return frame;
  let { stdin, stdout } = frame;
  const redirects = [...frame.redirects];
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") stdin = expandHereDoc(redirection, state, frame);
    else if (!redirection.target) continue;
    else if (redirection.type === "HereString") stdin = `${expandText(redirection.target, state, frame)}\n`;
    else {
      const { operator, target: word } = redirection;
      const [part] = word.parts ?? [];
      if (operator === "<" && part?.type === "ProcessSubstitution") {
        stdin = captureOutput(part.script, state, frame);
        continue;
      }
      const descriptor = redirection.descriptor?.type === "FileDescriptor" ? redirection.descriptor.value : undefined;
      for (const target of expandWord(word, state, frame)) redirects.push({ operator, descriptor, target });
      if (operator.startsWith("<")) stdin = UNKNOWN;
      else if ((descriptor ?? 1) === 1) stdout = undefined;
    }
  }
  return { ...frame, stdin, stdout, redirects };
}
