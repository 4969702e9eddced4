// For messages that quote commands and paths.
import { sep } from "node:path";
import { replaceUnknown } from "./origins.ts";
import { inspect } from "./paths.ts";

const SHOWN = 3;

/** A file's name can hold anything, including terminal sequences and marks that turn the text round. */
export function printable(text: string): string {
  return replaceUnknown(text, "…")
    .slice(0, 300)
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
      const digits = character.charCodeAt(0).toString(16);
      return digits.length > 2 ? `\\u${digits.padStart(4, "0")}` : `\\x${digits.padStart(2, "0")}`;
    });
}

export function showPath(path: string, cwd: string): string {
  const shown = path.startsWith(cwd + sep) ? path.slice(cwd.length + 1) : path;
  return printable(inspect(path, false)?.isDirectory() ? shown.replace(/\/?$/, "/") : shown);
}

/** The first few items, and the number of the rest. */
export function some<Item>(items: readonly Item[], show: (item: Item) => string, separator = ", "): string {
  const more = items.length > SHOWN ? [`and ${items.length - SHOWN} more`] : [];
  return [...items.slice(0, SHOWN).map((item) => show(item)), ...more].join(separator);
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export function describeProblem(guard: string, problem: string): string {
  return `${guard} could not check this command, because ${printable(problem)}. A simpler command can be checked.`;
}
