import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { bashCall } from "../support/payloads.ts";
import { Project } from "../support/project.ts";
import { CONFIG } from "../transports/support.ts";

export const POLL = { timeout: 30_000 };

/** The whole recommended preset, and these definitions, which are source text with `core` in scope. */
export function recommendedWith(definitions = [], fields = "") {
  return `import * as core from "@hooks/core";
import recommended from "@hooks/preset-recommended";

export default core.defineConfig({
  extends: [recommended],
  handlers: [${definitions.map((one) => `core.defineHandler(${one})()`)}],
  ${fields}
});
`;
}

/** A synced project where `src` is committed and `drafts` is the only copy of some work. */
export async function guardedProject(definitions = [], fields = "", files = {}) {
  const config = recommendedWith(definitions, fields);
  const project = Project.create({ "src/a.js": "a\n", ...files, [CONFIG]: config }, "my app");
  await project.mustRun("sync");
  project.commit();
  project.write({ "drafts/plan.md": "unsaved\n" });
  return project;
}

export const callIn = (project, command) => ({ ...bashCall(command), cwd: project.directory });

/** A PreToolUse answer in one line, such as `ask: the reason`, which is empty for a pass. */
export function verdictOf({ output, error }) {
  const { permissionDecision, permissionDecisionReason } = output?.hookSpecificOutput ?? {};
  if (error !== undefined) return `failed: ${error}`;
  return permissionDecision ? `${permissionDecision}: ${permissionDecisionReason}` : "";
}

/** A process that has ended may wait for ever to be collected, where a container has no init. */
export function isAlive(pid) {
  try {
    return existsSync("/proc/self") ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")) : process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A shell script that notes its own pid and its child's in the file `pids` once it has run for a while, and waits. */
export const SLEEP_WITH_CHILD = "sleep 100 & sleep 0.5; echo $$ $! > pids; wait";

export async function pidsIn(project) {
  await expect.poll(() => project.has("pids") && project.read("pids"), POLL).toMatch(/\n$/);
  return project.read("pids").trim().split(" ").map(Number);
}

export async function expectEnded(pids) {
  try {
    await expect.poll(() => pids.filter(isAlive), { timeout: 10_000 }).toEqual([]);
  } finally {
    for (const pid of pids.filter(isAlive)) process.kill(pid, "SIGKILL");
  }
}

/** A mount namespace of its own, so that a test can have a read-only or full disk. */
export const UNSHARE = ["--mount", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
export const canMount = spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;

/** The environment in which `git` is this shell script. */
export function gitThatRuns(project, script) {
  project.write({ "../bin/git": `#!/bin/sh\n${script}\n` });
  chmodSync(project.path("../bin/git"), 0o755);
  return { PATH: `${project.path("../bin")}:${project.env.PATH}` };
}
