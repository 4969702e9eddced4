import { isWithin } from "@hooks/core";
import type { Entry, Json, LaunchOptions, Obstacle, SettingsFile, Setup } from "../model.ts";
import { readFrontmatterHooks } from "./frontmatter.ts";
import { asObject, readRecord } from "./json.ts";
import { clientStateFile, directoriesToRoot, userDirectory } from "./locations.ts";
import { findMcpServers } from "./mcp-servers.ts";
import { findPlugins, readPluginHooks } from "./plugins.ts";
import { isManaged, mergedObject, readSettings, turnedOnBy } from "./settings.ts";

function disablingSetting(entry: Entry, settings: readonly SettingsFile[]): Obstacle | undefined {
  const by = (files: readonly SettingsFile[], key: string): Obstacle | undefined => {
    const source = turnedOnBy(files, key)?.source;
    return source && { kind: "setting", why: `${source.kind} settings set ${key}`, place: { source, path: [key] } };
  };
  const managed = settings.filter(isManaged);
  if (isManaged(entry)) return by(managed, "disableAllHooks");
  // A repository's shared settings can turn hooks off, but cannot turn them back on.
  const personal = settings.filter(({ source }) => source.kind !== "project");
  return by(settings, "disableAllHooks") ?? by(personal, "disableAllHooks") ?? by(managed, "allowManagedHooksOnly");
}

function isTrusted(options: LaunchOptions, clientState: Json): boolean {
  const projects = asObject(clientState.projects);
  return directoriesToRoot(options).some((at) => asObject(projects[at]).hasTrustDialogAccepted === true);
}

/** `claude -p` runs hooks in any folder, except for those of the project's agents. */
function needsTrust({ source }: Entry, { interactive, env }: LaunchOptions): boolean {
  return interactive === true || (source.kind === "agent" && !isWithin(userDirectory(env), source.file));
}

/** Reads every source of hooks as the client does when it starts. It runs nothing. */
export function loadSetup(options: LaunchOptions): Setup {
  const settings = readSettings(options);
  const plugins = findPlugins(options, settings);
  const clientState = readRecord(clientStateFile(options.env));
  const declared = [...settings, ...plugins.flatMap(readPluginHooks), ...readFrontmatterHooks(options, plugins)];
  const distrust: Obstacle | undefined = isTrusted(options, clientState)
    ? undefined
    : { kind: "trust", why: "this folder's trust dialog has not been accepted" };
  const obstacleTo = (entry: Entry): Obstacle | undefined =>
    entry.off ?? disablingSetting(entry, settings) ?? (needsTrust(entry, options) ? distrust : undefined);
  const variables = Object.entries(mergedObject(settings, "env")).map(([name, value]) => [name, String(value)]);
  return {
    directory: options.directory,
    interactive: options.interactive === true,
    env: { ...options.env, ...Object.fromEntries(variables) },
    settings,
    plugins,
    ...findMcpServers(options, clientState, settings, plugins),
    entries: declared.flatMap(({ entries }) => entries).map((entry) => ({ ...entry, off: obstacleTo(entry) })),
    faults: declared.flatMap(({ faults }) => faults),
  };
}
