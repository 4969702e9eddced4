import { relative } from "node:path";
import { isWithin } from "@hooks/core";
import { inspect } from "@hooks/shell";
import type { Catastrophe } from "./catastrophes.ts";
import type { Loss } from "./unsaved.ts";

const SHOWN = 3;

/** A file's name can hold anything, including terminal sequences. */
function printable(text: string): string {
  return text
    .slice(0, 300)
    .replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function showPath(path: string, cwd: string): string {
  const shown = isWithin(cwd, path) && path !== cwd ? relative(cwd, path) : path;
  return printable(inspect(path, false)?.isDirectory() ? shown.replace(/\/?$/, "/") : shown);
}

function some<Item>(items: readonly Item[], show: (item: Item) => string, separator = ", "): string {
  const more = items.length > SHOWN ? [`and ${items.length - SHOWN} more`] : [];
  return [...items.slice(0, SHOWN).map(show), ...more].join(separator);
}

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export function describeCatastrophe({ what, path }: Catastrophe): string {
  const name = {
    root: "everything on this machine",
    home: "the home directory",
    project: "the whole project",
    history: "the repository's history, with any unpushed commits and stashes",
  }[what];
  return `rm-guard: this would delete ${name} (${printable(path)}). Naming the files or directories to remove is safe.`;
}

function describeTarget(target: string, losses: readonly Loss[], cwd: string): string {
  const shown = showPath(target, cwd);
  const [first] = losses;
  if (first?.path === target) {
    const state = {
      modified: "has uncommitted changes",
      untracked: "is untracked",
      precious: "is a secret or a database that git does not hold",
    };
    return `${shown} ${state[first.kind]}`;
  }
  const nouns = { modified: "modified file", untracked: "untracked file", precious: "secret or database file" };
  const counts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const amount = losses.filter((loss) => loss.kind === kind).length;
    return amount > 0 ? [count(amount, noun)] : [];
  });
  return `${shown} holds ${counts.join(" and ")} (${some(losses, ({ path }) => printable(relative(target, path)))})`;
}

export function describeLosses(byTarget: ReadonlyMap<string, readonly Loss[]>, cwd: string): string {
  const facts = some([...byTarget], ([target, losses]) => describeTarget(target, losses, cwd), "; ");
  return `${facts}. Nothing could bring that back. Committing it, or moving it aside with \`mv\`, keeps it.`;
}

export function describeOutside(paths: readonly string[], cwd: string): string {
  const verb = paths.length === 1 ? "is" : "are";
  return `${some(paths, (path) => showPath(path, cwd))} ${verb} outside the project and its temp directories. Moving it aside with \`mv\` can be undone.`;
}

export function describeUnknown(sources: readonly string[]): string {
  return `What ${some(sources, printable)} would delete cannot be known before the command runs. A literal path can be checked.`;
}

export function describeProtected(paths: readonly string[], cwd: string): string {
  return `The project's \`protect\` option covers ${some(paths, (path) => showPath(path, cwd))}. Moving it aside with \`mv\` can be undone.`;
}

export function describeGitInternals(paths: readonly string[], cwd: string): string {
  return `Deleting ${some(paths, (path) => showPath(path, cwd))} can damage the repository. A git command is the safe way to change it.`;
}
