import type { Environment } from "./directories.ts";
import type { Handler } from "./handler.ts";

export function namesToSwitchOff(env: Environment): string[] {
  return env.HOOKS_DISABLE ? env.HOOKS_DISABLE.split(/[\s,]+/).filter(Boolean) : [];
}

/** Whether this person's `HOOKS_DISABLE` keeps a handler from running. */
export function isSwitchedOff({ definition, locked }: Handler, env: Environment): boolean {
  return !locked && namesToSwitchOff(env).includes(definition.name);
}
