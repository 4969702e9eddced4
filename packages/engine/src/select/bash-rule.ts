import type { Command, SyntaxNode } from "unbash";
import { fitsWildcard } from "./wildcard.ts";
import { readWritten } from "./written-commands.ts";

const EXPANSIONS: readonly SyntaxNode["type"][] = ["SimpleExpansion", "ParameterExpansion", "CommandExpansion"];

function textOf({ name, args }: Command): string {
  return [name?.value ?? "", ...args.map((word) => (word.type === "Word" ? word.value : word.text))].join(" ");
}

function fits(pattern: string, command: string): boolean {
  // `git *` covers a bare `git` too.
  const bare = /^[^*]* \*$/.test(pattern) && command === pattern.slice(0, -2);
  return bare || fitsWildcard(pattern, command) || fitsWildcard(`xargs ${pattern}`, command);
}

/** Where the client cannot tell what would run, it runs the hook. */
export function matchesBashRule(rule: string, line: string): boolean {
  const pattern = rule.replace(/:\*$/, " *");
  const { commands, nodes, syntaxError } = readWritten(line);
  if (syntaxError || commands.some((command) => fits(pattern, textOf(command)))) return true;
  if (!nodes.some(({ type }) => EXPANSIONS.includes(type))) return false;
  const namesOnlyAProgram = /^[^\s*]+ \*$/.test(pattern);
  return !namesOnlyAProgram || commands.some(({ name }) => /[$`]/.test(name?.text ?? ""));
}
