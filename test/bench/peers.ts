import { join } from "node:path";
import { REPOSITORY } from "../support/environment.ts";

/** Node's arguments for each of the other projects' hooks. */
export const PEERS = {
  "cc-safety-net": [
    join(REPOSITORY, "test/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
    "hook",
    "--coding-cli",
  ],
  "cc-hooks-ts": [join(import.meta.dirname, "peers/cc-hooks-ts.mjs")],
} as const;
