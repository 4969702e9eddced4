import { join, resolve } from "node:path";
import { ancestors } from "@hooks/core";
import type { Json, LaunchOptions, McpServer, Plugin, SettingsFile } from "../model.ts";
import { asObject, readRecord } from "./json.ts";
import { directoriesToRoot, managedDirectory } from "./locations.ts";
import { mergedList } from "./settings.ts";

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
): Map<string, McpServer> {
  const serversIn = (file: string): Named[] => listed(readRecord(file).mcpServers);
  const refused = mergedList(settings, "disabledMcpjsonServers") ?? [];
  const shared = [...ancestors(options.directory)].reverse().flatMap((at) => serversIn(join(at, ".mcp.json")));
  const project = asObject(asObject(clientState.projects)[directoriesToRoot(options).at(-1) ?? ""]);
  return new Map([
    ...plugins.flatMap(ofPlugin),
    ...listed(clientState.mcpServers),
    ...shared.filter(([name]) => !refused.includes(name)),
    ...listed(project.mcpServers),
    ...serversIn(join(managedDirectory(options), "managed-mcp.json")),
  ]);
}
