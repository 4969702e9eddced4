import type { Json } from "../model.ts";
import { asObject } from "../sources/json.ts";
import { formerToolNames } from "./aliases.ts";
import { matchesBashRule } from "./bash-rule.ts";
import { matchesFileRule, type RuleDirectories } from "./file-rule.ts";
import { fitsWildcard } from "./wildcard.ts";

/** `Tool` or `Tool(pattern)`. */
export function parseRule(rule: string): { tool: string; pattern?: string } {
  const [, tool = rule, pattern] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  return { tool, pattern: pattern === "" || pattern === "*" ? undefined : pattern };
}

export function matchesRule(rule: string, payload: Json, directories: RuleDirectories): boolean {
  const { tool, pattern } = parseRule(rule);
  const called = String(payload.tool_name);
  if (tool !== called && !formerToolNames[called]?.includes(tool)) return false;
  if (pattern === undefined) return true;
  const { command, file_path, notebook_path, pattern: searched } = asObject(payload.tool_input);
  const path = file_path ?? notebook_path;
  if (typeof command === "string") return matchesBashRule(pattern, command);
  if (typeof path === "string") return matchesFileRule(pattern, path, directories);
  return typeof searched === "string" && fitsWildcard(pattern, searched);
}
