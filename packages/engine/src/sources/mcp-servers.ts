import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ancestors } from "@hooks/core";
import type { Json, LaunchOptions, McpServer, Plugin, SettingsFile, Setup } from "../model.ts";
import { asObject, asTexts, readRecord } from "./json.ts";
import { directoriesToRoot, managedDirectory } from "./locations.ts";
import { policyAgainst } from "./mcp-policy.ts";
import { mergedList } from "./settings.ts";

/** Where an organisation has this file, no other server starts. */
const MANAGED_FILE = "managed-mcp.json";

type Named = [string, McpServer];

function listed(servers: unknown, plugin?: Plugin): Named[] {
  const prefix = plugin ? `plugin:${plugin.name}:` : "";
  return Object.entries(asObject(servers)).map(([name, config]) => [
    prefix + name,
    { config: asObject(config), plugin },
  ]);
}

function ofPlugin(plugin: Plugin): Named[] {
  return [".mcp.json", plugin.manifest.mcpServers].flat().flatMap((item) => {
    const declared = typeof item === "string" ? readRecord(resolve(plugin.root, item)) : asObject(item);
    return listed(declared.mcpServers ?? declared, plugin);
  });
}

/** The servers that an `mcp_tool` hook can name. Of two with one name, the nearer scope wins. */
export function findMcpServers(
  options: LaunchOptions,
  clientState: Json,
  settings: readonly SettingsFile[],
  plugins: readonly Plugin[],
): Pick<Setup, "mcpServers" | "refusedMcpServers"> {
  const serversIn = (file: string): Named[] => listed(readRecord(file).mcpServers);
  const disabled = mergedList(settings, "disabledMcpjsonServers") ?? [];
  const shared = [...ancestors(options.directory)].reverse().flatMap((at) => serversIn(join(at, ".mcp.json")));
  const project = asObject(asObject(clientState.projects)[directoriesToRoot(options).at(-1) ?? ""]);
  const own = new Map([
    ...plugins.flatMap(ofPlugin),
    ...listed(clientState.mcpServers),
    ...shared.filter(([name]) => !disabled.includes(name)),
    ...listed(project.mcpServers),
  ]);
  const managedFile = join(managedDirectory(options), MANAGED_FILE);
  const refused = new Map(disabled.filter((name) => !own.has(name)).map((name) => [name, "disabledMcpjsonServers"]));
  for (const [name, { config }] of own) {
    const switchedOff = asTexts(project.disabledMcpServers).includes(name) ? "disabledMcpServers" : undefined;
    const cause = existsSync(managedFile) ? MANAGED_FILE : (policyAgainst(name, config, settings) ?? switchedOff);
    if (cause) refused.set(name, cause);
  }
  const mcpServers = new Map([...[...own].filter(([name]) => !refused.has(name)), ...serversIn(managedFile)]);
  return { mcpServers, refusedMcpServers: new Map([...refused].filter(([name]) => !mcpServers.has(name))) };
}
