import { RECOMMENDED_CONFIG } from "../config-file/template.ts";
import { readText, shown } from "../files.ts";
import { applyPlan, planSync } from "../sync/plan.ts";
import { findTarget } from "../target.ts";
import { confirmOrStop } from "../terminal.ts";
import type { CommonOptions } from "./options.ts";
import { handlerLines, reportApplied } from "./report-plan.ts";

export async function init(options: CommonOptions): Promise<void> {
  const target = findTarget(options);
  const configText = readText(target.configFile) ?? RECOMMENDED_CONFIG;
  const plan = await planSync(target, options, configText);
  if (plan.changes.length > 0) {
    await confirmOrStop(
      options,
      ["This turns on:", ...handlerLines(plan)],
      `Write the hooks to ${shown(target.claudeDirectory)}?`,
    );
  }
  applyPlan(plan);
  reportApplied(plan, options);
}
