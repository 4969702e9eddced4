import { dirname, relative } from "node:path";
import { isWithin, type Verdict } from "@hooks/core";
import { type Failure, PAUSE_IN_MINUTES } from "./jobs.ts";
import type { Task } from "./plan.ts";
import type { Finding } from "./tool.ts";

export type Said = Verdict<"additionalContext" | "systemMessage", string>[];

const MOST_LINES = 30;
const LONGEST_LINE = 280;

/** A path that works from where Claude is. */
function shown(path: string, cwd: string): string {
  return isWithin(cwd, path) ? relative(cwd, path) || "." : path;
}

/** Names and messages quote the files' text, which must not pass for a line of ours or a terminal sequence. */
function oneLine(text: string): string {
  const line = text.replace(/\s*\p{Cc}[\p{Cc}\s]*/gu, " ").trim();
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}

export function introduced(findings: readonly Finding[], cwd: string): string {
  const sorted = findings.toSorted(
    (a, b) => Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line || a.column - b.column,
  );
  // Two linters may have a rule in common.
  const distinct = new Map(sorted.map((one) => [`${shown(one.path, cwd)}:${one.line}:${one.column} ${one.rule}`, one]));
  const lines = [...distinct].slice(0, MOST_LINES).map(([place, { message }]) => oneLine(`${place}: ${message}`));
  const rest = distinct.size - lines.length;
  const count = distinct.size === 1 ? "1 new finding" : `${distinct.size} new findings`;
  return [`lint-on-write: ${count} in the changed files.`, ...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join(
    "\n",
  );
}

export function notChecked({ tool, config }: Task, { kind, detail }: Failure, cwd: string): string {
  const why = {
    missing: `${shown(config, cwd)} exists, but ${tool.program ?? tool.name} is not installed`,
    crashed: `it failed with ${oneLine(detail)}`,
    hung: `it gave no answer within ${detail}, and is left out for ${PAUSE_IN_MINUTES} minutes`,
  }[kind];
  const place = shown(dirname(config), cwd);
  return `lint-on-write: files${place === "." ? "" : ` in ${place}`} were not checked by ${tool.name}: ${why}.`;
}

export function wayOut({ tool }: Task, { kind }: Failure): string {
  const remedy = { missing: "Install it", crashed: "Run it to see why", hung: "Raise `timeout`" }[kind];
  return `${remedy}, or turn it off with lintOnWrite({ disable: ["${tool.name}"] }).`;
}

export function pastLimits([first = "", ...rest]: readonly string[], cwd: string): string {
  const files = `${oneLine(shown(first, cwd))}${rest.length > 0 ? ` and ${rest.length} more were` : " was"}`;
  return `lint-on-write: ${files} not checked. The limits are 1 MB a file and 500 files at a time.`;
}
