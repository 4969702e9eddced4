import { createdItsFile, inputField, type ToolCall } from "@hooks/changes";
import { LARGEST_FILE } from "./plan.ts";

/** A file's text before some edits. It is a guess where the new text alone does not show where they applied. */
export interface Undone {
  readonly text: string;
  readonly isCertain: boolean;
}

interface Replacement {
  readonly from: string;
  readonly to: string;
  readonly isEverywhere: boolean;
}

/** Undefined for a Write. The client gives an Edit's strings the file's line endings. */
function replacementOf(call: ToolCall, text: string): Replacement | undefined {
  const [from, to] = [inputField(call, "old_string"), inputField(call, "new_string")];
  if (typeof from !== "string" || typeof to !== "string") return undefined;
  const endings = (part: string): string => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
  return { from: endings(from), to: endings(to), isEverywhere: inputField(call, "replace_all") === true };
}

/** Undefined when `from` is not there, or the result would be past the limit. Of several places it takes the last. */
function replaced(text: string, { from, to, isEverywhere }: Replacement): string | undefined {
  const last = text.lastIndexOf(from);
  if (last < 0) return undefined;
  if (from === "") return text || to;
  const parts = isEverywhere ? text.split(from) : [text.slice(0, last), text.slice(last + from.length)];
  return text.length + (parts.length - 1) * (to.length - from.length) > LARGEST_FILE ? undefined : parts.join(to);
}

/** Undefined after a Write over a file, and where the text does not hold the edits. */
export function undo(edited: string, calls: readonly ToolCall[]): Undone | undefined {
  if (calls[0] && createdItsFile(calls[0])) return { text: "", isCertain: true };
  let [text, isCertain] = [edited, true];
  for (const call of calls.toReversed()) {
    const edit = replacementOf(call, text);
    const earlier = edit && replaced(text, { ...edit, from: edit.to, to: edit.from });
    if (!edit || earlier === undefined) return undefined;
    isCertain &&= text.indexOf(edit.to) === text.lastIndexOf(edit.to);
    text = earlier;
  }
  return { text, isCertain };
}

/** Whether the edits alone turn one text into the other. The client also drops the end of a line that it empties. */
export function leadTo(earlier: string, calls: readonly ToolCall[], edited: string): boolean {
  let text = earlier;
  for (const call of calls) {
    const edit = replacementOf(call, text);
    const later = edit && replaced(text, edit);
    if (later === undefined) return false;
    text = later;
  }
  return text.replace(/\s+/g, "") === edited.replace(/\s+/g, "");
}
