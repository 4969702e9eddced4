import { isDeepStrictEqual } from "node:util";
import type { Json, SettingsFile } from "../model.ts";
import { asObject, asTexts } from "./json.ts";
import { isManaged, turnedOnBy } from "./settings.ts";

function rulesIn(files: readonly SettingsFile[], key: string): Json[] | undefined {
  const lists = files.map(({ values }) => values[key]).filter(Array.isArray);
  return lists.length > 0 ? lists.flat().map(asObject) : undefined;
}

/** The setting, if any, that keeps a user's stdio server from starting. Rules about URLs are not modelled. */
export function policyAgainst(name: string, config: Json, settings: readonly SettingsFile[]): string | undefined {
  if (!config.command) return undefined;
  const hasName = (rule: Json): boolean => rule.serverName === name;
  const hasCommand = (rule: Json): boolean =>
    isDeepStrictEqual(rule.serverCommand, [config.command, ...asTexts(config.args)]);
  if (rulesIn(settings, "deniedMcpServers")?.some((rule) => hasName(rule) || hasCommand(rule)))
    return "deniedMcpServers";

  const managed = settings.filter(isManaged);
  const allowed = rulesIn(turnedOnBy(managed, "allowManagedMcpServersOnly") ? managed : settings, "allowedMcpServers");
  // Once any rule names a command, a name is not enough.
  const admits = allowed?.some((rule) => rule.serverCommand) ? hasCommand : hasName;
  return !allowed || allowed.some(admits) ? undefined : "allowedMcpServers";
}
