import type { Entry, Source } from "@hooks/engine";
import type { Hook } from "@hooks/protocol";
import { type Position, positionAt } from "./places.ts";

const LINE_LENGTH = 110;

/** Hooks and their output are other people's text, which must not steer the terminal. Line breaks stay. */
export function printable(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, escaped);
}

export function oneLine(text: string): string {
  const line = printable(text).replace(/\s+/g, " ").trim();
  return line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH - 1)}…` : line;
}

export function indented(text: string, depth: number): string {
  return printable(text).replace(/^/gm, " ".repeat(depth));
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** What a hook runs, calls or asks. */
export function targetOf(hook: Hook): string {
  if (hook.type === "command") return [hook.command, ...(hook.args ?? [])].join(" ");
  if (hook.type === "http") return hook.url;
  return hook.type === "mcp_tool" ? `${hook.server}: ${hook.tool}` : hook.prompt;
}

export function sourceName({ kind, name }: Source): string {
  return name ? `${kind} ${name}` : kind;
}

export interface EntryData extends Position {
  readonly event: string;
  readonly matcher?: string;
  readonly if?: string;
  readonly type: string;
  readonly target: string;
  readonly source: Source["kind"];
  readonly name?: string;
}

/** For `--json`. Headers and inputs stay out, since they can hold keys. */
export function entryData(entry: Entry): EntryData {
  const { event, matcher, hook, source } = entry;
  const { kind, name } = source;
  return {
    event,
    matcher,
    if: hook.if,
    type: hook.type,
    target: targetOf(hook),
    source: kind,
    name,
    ...positionAt(entry),
  };
}
