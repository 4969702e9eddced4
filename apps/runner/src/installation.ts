import { dirname, join, resolve } from "node:path";
import { type Config, defineHandler, type Environment, type Handler } from "@hooks/core";
import { resolveHandlers } from "@hooks/core/runtime";
import type { EventName, Settings } from "@hooks/protocol";
import {
  type BuildInfo,
  isResidentHook,
  MCP_FILE,
  RESIDENT_SERVER,
  readBuildInfo,
  readJson,
  residentPathOf,
  runnerPathOf,
} from "./layout.ts";

/** One compiled runner on the disk. */
export interface Installation {
  readonly scope: BuildInfo["scope"];
  readonly directory: string;
}

export const UPKEEP_HANDLER = "hooks";

/** The config's handlers, and with them the runner's own check at the start of a session. */
export function installedHandlers(config: Config, installation: Installation): Handler[] {
  const handlers = resolveHandlers(config);
  const upkeep = defineHandler({
    name: UPKEEP_HANDLER,
    on: {
      SessionStart: {
        matcher: "startup|resume",
        run: async (_event, ctx) => (await import("./upkeep/upkeep.ts")).keepUp(installation, handlers, ctx),
      },
    },
  });
  return handlers.length > 0 ? [...handlers, { ...upkeep(), locked: true }] : [];
}

/** The handlers that another runner, wired in the session's project, runs for this event. */
function runByProject(event: EventName, own: Installation, projectDirectory: string): string[] {
  const groups = readJson<Settings>(join(projectDirectory, ".claude/settings.json"))?.hooks?.[event];
  const servers = (): Record<string, unknown> => Object(Object(readJson(join(projectDirectory, MCP_FILE))).mcpServers);
  return [groups]
    .flat()
    .flatMap((group) => [group?.hooks].flat())
    .flatMap((hook) => (isResidentHook(hook) ? residentPathOf(servers()[RESIDENT_SERVER]) : runnerPathOf(hook)) ?? [])
    .map((script) =>
      resolve(projectDirectory, dirname(script.replace("${CLAUDE_PROJECT_DIR}", () => projectDirectory))),
    )
    .filter((directory) => directory !== own.directory)
    .map(readBuildInfo)
    .flatMap((info) => (info?.scope === "project" ? Object.entries(info.handlers) : []))
    .flatMap(([name, events]) => (events.includes(event) ? [name] : []));
}

/**
 * Where the user's runner and a project's both have a handler, the project's does the work.
 * Guards never stand down: running one twice is harmless, and a wrong guess would leave none.
 */
export function withoutRepeats(handlers: Handler[], event: EventName, own: Installation, env: Environment): Handler[] {
  const mayRepeat = ({ definition }: Handler): boolean => !definition.guard && event in definition.on;
  if (own.scope !== "user" || !env.CLAUDE_PROJECT_DIR || !handlers.some(mayRepeat)) return handlers;
  const taken = runByProject(event, own, env.CLAUDE_PROJECT_DIR);
  return handlers.filter((handler) => !mayRepeat(handler) || !taken.includes(handler.definition.name));
}
