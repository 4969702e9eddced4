import { spawnSync } from "node:child_process";

/** For `skipIf`. In CI nothing is skipped, so a missing program fails its tests there. */
export function lacks(program: string): boolean {
  return !process.env.CI && spawnSync(program, ["--version"], { stdio: "ignore" }).error !== undefined;
}
