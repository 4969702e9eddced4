import { type Addable, findAddable } from "../addable.ts";
import { loadConfig } from "../compile/load-config.ts";
import { withImport, withListItem, withoutListItems } from "../config-file/edit.ts";
import { EMPTY_CONFIG } from "../config-file/template.ts";
import { readText } from "../files.ts";
import { applyPlan, planSync } from "../sync/plan.ts";
import { findTarget, type Target } from "../target.ts";
import { UserError } from "../user-error.ts";
import type { CommonOptions } from "./options.ts";
import { reportApplied } from "./report-plan.ts";

function identifierFor(name: string): string {
  const words = name.split(/[^a-z0-9]+/i).filter(Boolean);
  return words
    .map((word, index) => (index > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word))
    .join("")
    .replace(/^\d/, "_$&");
}

async function withAdded(target: Target, before: string, { kind, name, specifier }: Addable): Promise<string> {
  const { config, handlers } = await loadConfig(target, before);
  const present =
    kind === "preset"
      ? config.extends?.some((preset) => preset.name === name)
      : handlers.some(({ definition }) => definition.name === name);
  if (present) return before;
  const disabledAt =
    kind === "handler" ? (config.disable ?? []).flatMap((other, index) => (other === name ? [index] : [])) : [];
  if (disabledAt.length > 0) {
    const enabled = withoutListItems(before, "disable", disabledAt);
    if (enabled === before)
      throw new UserError(`The config's \`disable\` is computed. Take "${name}" out by hand, then run \`hooks sync\`.`);
    return withAdded(target, enabled, { kind, name, specifier });
  }
  const { text, local } = withImport(before, specifier, identifierFor(name));
  return kind === "preset" ? withListItem(text, "extends", local) : withListItem(text, "handlers", `${local}()`);
}

export async function add(names: readonly string[], options: CommonOptions): Promise<void> {
  const target = findTarget(options);
  let text = readText(target.configFile) ?? EMPTY_CONFIG;
  for (const name of names) text = await withAdded(target, text, await findAddable(target, name));
  const plan = await planSync(target, options, text);
  applyPlan(plan);
  reportApplied(plan, options);
}
