import { isDeepStrictEqual } from "node:util";
import { RESIDENT_SERVER, residentFiles, residentPathOf } from "@hooks/runner/layout";
import { type JsonDocument, locatePath, valueAt } from "../json/document.ts";
import { removeValue, setValue } from "../json/edit.ts";
import { UserError } from "../user-error.ts";
import { routeToRunner } from "./entries.ts";
import { listAt, requireType } from "./settings.ts";

const SERVER = ["mcpServers", RESIDENT_SERVER];
const APPROVED = ["enabledMcpjsonServers"];

// The client sets this variable for a server, but does not expand it in this file. A relative path would not do, since
// a server that is restarted while Claude is in a worktree starts there.
const START_FROM_PROJECT = "require(path.resolve(process.env.CLAUDE_PROJECT_DIR || '.', process.argv[1]))";
/** Under a steady stream of events, V8 would let each thread's space for new objects grow to 32 MB. */
const SMALL_HEAP = "--max-semi-space-size=1";

function hasResidentServer(mcp: JsonDocument): boolean {
  return residentPathOf(valueAt(mcp, SERVER)) !== undefined;
}

/** Registers the runner in the `.mcp.json` of `launchDirectory`, and touches nothing else. */
export function withResidentServer(mcp: JsonDocument, launchDirectory: string): JsonDocument {
  requireType(mcp, ["mcpServers"], "object");
  const present = valueAt(mcp, SERVER);
  if (present !== undefined && !hasResidentServer(mcp)) {
    throw new UserError(
      `${locatePath(mcp, SERVER)}: resident mode needs the name "${RESIDENT_SERVER}". Rename this server.`,
    );
  }
  const script = `${routeToRunner(launchDirectory)}/${residentFiles.entry}`;
  const server = { type: "stdio", command: "node", args: [SMALL_HEAP, "-e", START_FROM_PROJECT, script] };
  return isDeepStrictEqual(present, server) ? mcp : setValue(mcp, SERVER, server);
}

export function withoutResidentServer(mcp: JsonDocument): JsonDocument {
  return hasResidentServer(mcp) ? removeValue(mcp, SERVER) : mcp;
}

export function isApproved(settings: JsonDocument): boolean {
  return listAt(settings, APPROVED).includes(RESIDENT_SERVER);
}

/** Makes a settings file approve the server, so that nobody is asked, or takes the approval back. */
export function withApproval(settings: JsonDocument, approved: boolean): JsonDocument {
  const names = listAt(settings, APPROVED);
  const index = names.indexOf(RESIDENT_SERVER);
  if (!approved) return index < 0 ? settings : removeValue(settings, [...APPROVED, index]);
  requireType(settings, APPROVED, "array");
  return index < 0 ? setValue(settings, [...APPROVED, names.length], RESIDENT_SERVER) : settings;
}
