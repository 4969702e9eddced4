import { join, resolve } from "node:path";
import { repositoryRoot } from "@hooks/core";
import { settingsSchema } from "@hooks/protocol";
import type { LaunchOptions, SettingsFile, Source } from "../model.ts";
import { faultsOf, readEntries, wholeFile } from "./entries.ts";
import { asObject, asTexts, childrenOf, readJsonSource } from "./json.ts";
import { distinctFiles, managedDirectory, userDirectory } from "./locations.ts";

function sourcesFor(options: LaunchOptions): Source[] {
  const { directory, env, settingsFile } = options;
  const managed = managedDirectory(options);
  const dropIns = childrenOf(join(managed, "managed-settings.d")).filter((file) => file.endsWith(".json"));
  const files: [Source["kind"], string[]][] = [
    ["user", [join(userDirectory(env), "settings.json")]],
    // Started in a subdirectory, the client reads the root's local settings but not its shared ones.
    ["project", [join(directory, ".claude/settings.json")]],
    [
      "local",
      [directory, repositoryRoot(directory, env) ?? directory].map((at) => join(at, ".claude/settings.local.json")),
    ],
    ["flag", settingsFile ? [resolve(settingsFile)] : []],
    ["managed", [join(managed, "managed-settings.json"), ...dropIns]],
  ];
  return distinctFiles(files.flatMap(([kind, paths]) => paths.map((file) => ({ kind, file }))));
}

function readSettingsFile(source: Source): SettingsFile {
  const { value, faults } = readJsonSource(source);
  const { hooks, ...others } = value;
  const declared = wholeFile(
    { faults },
    { faults: faultsOf(settingsSchema, others, source, []) },
    readEntries(source, hooks),
  );
  return { source, ...declared, values: declared.faults.some(({ voidsFile }) => voidsFile) ? {} : value };
}

/** The settings files that exist, the weakest first. */
export function readSettings(options: LaunchOptions): SettingsFile[] {
  return sourcesFor(options).map(readSettingsFile);
}

export function isManaged({ source }: { readonly source: Source }): boolean {
  return source.kind === "managed" || source.plugin?.managed === true;
}

/** The strongest file that sets `key`, if it sets it to true. */
export function turnedOnBy(files: readonly SettingsFile[], key: string): SettingsFile | undefined {
  const strongest = files.findLast(({ values }) => values[key] !== undefined);
  return strongest?.values[key] === true ? strongest : undefined;
}

export function mergedObject(files: readonly SettingsFile[], key: string): Record<string, unknown> {
  return Object.assign({}, ...files.map(({ values }) => asObject(values[key])));
}

/** Undefined when no file has the list, which differs from an empty one. */
export function mergedList(files: readonly SettingsFile[], key: string): string[] | undefined {
  const lists = files.map(({ values }) => values[key]).filter(Array.isArray);
  return lists.length > 0 ? asTexts(lists.flat()) : undefined;
}
