import { join } from "node:path";
import { cleanEnv as scratchEnv } from "@hooks/testing";

export { type Files, writeFiles } from "@hooks/testing";

export const REPOSITORY: string = join(import.meta.dirname, "../..");
export const CLI: string = join(REPOSITORY, "apps/cli/dist/bin.js");

/** Leaves out the workspace's own `node_modules/.bin`, which a user's machine would not have. */
export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

/** An environment built from nothing. */
export function cleanEnv(home: string, tmp: string): Record<string, string> {
  return scratchEnv(home, tmp, SYSTEM_PATH);
}
