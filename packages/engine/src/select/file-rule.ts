import { relative, resolve, sep } from "node:path";
import { isWithin } from "@hooks/core";
import ignore from "ignore";
import { fitsWildcard } from "./wildcard.ts";

export interface RuleDirectories {
  readonly cwd: string;
  readonly project: string;
  readonly home: string;
}

function anchor(rule: string, { cwd, project, home }: RuleDirectories): [base: string, pattern: string] {
  if (rule.startsWith("//")) return [resolve("/"), rule.slice(1)];
  if (rule.startsWith("~/")) return [home, rule.slice(1)];
  return rule.startsWith("/") ? [project, rule] : [cwd, rule.replace(/^\.\//, "")];
}

/**
 * A wildcard over the absolute path, or a gitignore pattern. That starts from the root after `//`, the home after `~/`,
 * the project after `/`, and otherwise from `cwd`.
 */
export function matchesFileRule(rule: string, path: string, directories: RuleDirectories): boolean {
  const [base, pattern] = anchor(rule, directories);
  const file = resolve(directories.cwd, path);
  if (fitsWildcard(rule, file)) return true;
  if (file === base || !isWithin(base, file)) return false;
  return ignore().add(pattern).ignores(relative(base, file).replaceAll(sep, "/"));
}
