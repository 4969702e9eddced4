import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Entry, Setup } from "@hooks/engine";
import { isResidentHook, MCP_FILE, RESIDENT_SERVER, residentPathOf } from "@hooks/runner/layout";
import { positionAt } from "../diagnostics/places.ts";
import { checkProgram } from "./executables.ts";
import { at, error, type Finding, type Problem } from "./finding.ts";

const SYNC = "Run `hooks sync`.";
const GO_WITHOUT = "take `resident` out of the config and run `hooks sync`";

/** The script that the resident server's config starts. */
export function residentScript({ mcpServers, directory }: Setup): string | undefined {
  const script = residentPathOf(mcpServers.get(RESIDENT_SERVER)?.config);
  return script && resolve(directory, script);
}

function serverProblems(setup: Setup): Problem[] {
  const named = `the MCP server "${RESIDENT_SERVER}"`;
  const refusal = setup.refusedMcpServers.get(RESIDENT_SERVER);
  if (refusal) {
    const message = `${refusal} keeps ${named} from starting, so every guarded call is blocked.`;
    return [error("resident-refused", message, `Allow the server there, or ${GO_WITHOUT}.`)];
  }
  if (!setup.mcpServers.has(RESIDENT_SERVER)) {
    return [error("unknown-server", `${MCP_FILE} does not register ${named}, so every guarded call is blocked.`, SYNC)];
  }
  const script = residentScript(setup);
  if (!script) {
    return [error("unknown-server", `Another server has taken the place of ${named}.`, `Rename it. ${SYNC}`)];
  }
  if (!existsSync(script)) return [error("missing-script", `${script} does not exist.`, SYNC)];
  return checkProgram("node", { cwd: setup.directory, env: setup.env });
}

/** Why the server that the resident entries share cannot start, if it cannot. */
export function checkResident(setup: Setup): Finding[] {
  const entry = setup.entries.find(({ hook, off }: Entry) => !off && isResidentHook(hook));
  return entry ? at(positionAt(entry, "server"), ...serverProblems(setup)) : [];
}
