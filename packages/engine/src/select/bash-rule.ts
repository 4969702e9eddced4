import type { Command, SyntaxNode } from "unbash";
import { fitsWildcard } from "./wildcard.ts";
import { readWritten } from "./written-commands.ts";

/** The client gives up on a command line that has one of these, and then runs the hook. */
const OPAQUE: readonly SyntaxNode["type"][] = [
  "Subshell",
  "BraceGroup",
  "BraceExpansion",
  "Case",
  "Function",
  "ProcessSubstitution",
];
const EXPANSIONS: readonly SyntaxNode["type"][] = ["SimpleExpansion", "ParameterExpansion", "CommandExpansion"];
/** The programs that the client looks behind, with their own options and operands. */
const WRAPPERS = /^(?:(?:sudo|xargs|timeout|nice|nohup|stdbuf|env|command|time)(?: (?:-\S*|[\d.]+[smhd]?|\w+=\S*))* )+/;

function textOf({ name, args }: Command): string {
  return [name?.value ?? "", ...args.map((word) => (word.type === "Word" ? word.value : word.text))].join(" ");
}

function fits(pattern: string, command: string): boolean {
  const forms = [command, command.replace(WRAPPERS, "")];
  // `git *` covers a bare `git` too.
  const patterns = /^[^*]* \*$/.test(pattern) ? [pattern, pattern.slice(0, -2)] : [pattern];
  return patterns.some((one) => forms.some((form) => fitsWildcard(one, form)));
}

function isOpaque(node: SyntaxNode): boolean {
  if (node.type === "ParameterExpansion") return node.operation !== undefined;
  if (node.type === "HereDoc") return !node.delimiter?.quoted;
  return node.type === "Command" ? /[$`]/.test(node.name?.text ?? "") : OPAQUE.includes(node.type);
}

function isUnknown(node: SyntaxNode): boolean {
  return EXPANSIONS.includes(node.type) && !("text" in node && node.text === "$HOME");
}

export function matchesBashRule(rule: string, line: string): boolean {
  const pattern = rule.replace(/:\*$/, " *");
  const { commands, nodes } = readWritten(line);
  if (nodes.some(isOpaque) || commands.some((command) => fits(pattern, textOf(command)))) return true;
  if (!nodes.some(isUnknown)) return false;
  // An expansion could become any argument, which matters only to a rule that names more than the program.
  return nodes.some(({ type }) => type === "For") || !/^[^\s*]+ ?\*$/.test(pattern);
}
