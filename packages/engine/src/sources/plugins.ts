import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isWithin } from "@hooks/core";
import type { Declared, Json, LaunchOptions, Plugin, SettingsFile, Source } from "../model.ts";
import { readEntries, wholeFile } from "./entries.ts";
import { asObject, asTexts, isObject, readJsonSource, readRecord } from "./json.ts";
import { distinctFiles, userDirectory } from "./locations.ts";
import { isManaged, mergedObject } from "./settings.ts";

const MANIFEST = ".claude-plugin/plugin.json";

const objectsIn = (list: unknown): Json[] => [list].flat().filter(isObject);

function installedRoot(id: string, store: string, directory: string): string | undefined {
  const [name, marketplace = ""] = id.split("@");
  // A plugin from a marketplace in a local directory runs in place, not from its cached copy.
  const { source, path } = asObject(asObject(readRecord(join(store, "known_marketplaces.json"))[marketplace]).source);
  if (source === "directory" && typeof path === "string") {
    const listed = objectsIn(readRecord(join(path, ".claude-plugin/marketplace.json")).plugins);
    const place = listed.find((plugin) => plugin.name === name)?.source;
    if (typeof place === "string") return resolve(path, place);
  }
  const installs = objectsIn(asObject(readRecord(join(store, "installed_plugins.json")).plugins)[id]);
  const here = installs.find(({ projectPath }) => typeof projectPath === "string" && isWithin(projectPath, directory));
  return asTexts((here ?? installs.find(({ projectPath }) => !projectPath) ?? installs[0])?.installPath)[0];
}

/** The plugins that the settings turn on or `--plugin-dir` names. */
export function findPlugins(options: LaunchOptions, settings: readonly SettingsFile[]): Plugin[] {
  const store = join(userDirectory(options.env), "plugins");
  const forced = mergedObject(settings.filter(isManaged), "enabledPlugins");
  // A repository's own settings may not choose the values that a plugin's commands run with.
  const trusted = settings.filter(({ source }) => source.kind !== "project" && source.kind !== "local");
  const configs = mergedObject(trusted, "pluginConfigs");

  const pluginAt = (root: string, knownId?: string): Plugin => {
    const manifest = readRecord(join(root, MANIFEST));
    const name = asTexts(manifest.name)[0] ?? knownId?.split("@")[0] ?? basename(root);
    const id = knownId ?? `${name}@inline`;
    return {
      id,
      name,
      root,
      manifest,
      dataDirectory: join(store, "data", id.replace(/[^\w-]/g, "-")),
      options: asObject(asObject(configs[id]).options),
      managed: forced[id] === true,
    };
  };
  const named = (options.pluginDirectories ?? []).map((root) => pluginAt(resolve(root)));
  const installed = Object.entries(mergedObject(settings, "enabledPlugins")).flatMap(([id, enabled]) => {
    const root = enabled === true && installedRoot(id, store, options.directory);
    return root && existsSync(root) ? [pluginAt(root, id)] : [];
  });
  return [...installed.filter(({ name }) => !named.some((other) => other.name === name)), ...named];
}

/** From `hooks/hooks.json`, and from the manifest, whose `hooks` holds them or names more files. */
export function readPluginHooks(plugin: Plugin): Declared[] {
  const sourceAt = (path: string): Source => ({
    kind: "plugin",
    name: plugin.name,
    plugin,
    file: resolve(plugin.root, path),
  });
  const { hooks } = plugin.manifest;
  const manifest = sourceAt(MANIFEST);
  const inline = [hooks]
    .flat()
    .flatMap((events, index) =>
      isObject(events) ? [readEntries(manifest, events, Array.isArray(hooks) ? ["hooks", index] : ["hooks"])] : [],
    );
  const files = distinctFiles(["hooks/hooks.json", ...asTexts(hooks)].map(sourceAt)).map((source) => {
    const { value, faults } = readJsonSource(source);
    return wholeFile({ faults }, readEntries(source, value.hooks));
  });
  return [wholeFile(readJsonSource(manifest), ...inline), ...files];
}
