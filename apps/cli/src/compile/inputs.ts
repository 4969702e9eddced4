import { resolve } from "node:path";
import type { Metafile } from "esbuild";
import { type Bundle, WORKING_DIRECTORY } from "./bundle.ts";
import { packageOf } from "./packages.ts";

export interface Inputs {
  /** The config and what it reaches by relative imports. */
  readonly ownFiles: readonly string[];
  /** The version of each package that those files import. */
  readonly packages: Readonly<Record<string, string>>;
}

const absolute = (path: string): string => resolve(WORKING_DIRECTORY, path);

export function inputsOf({ inputs }: Metafile, configFile: string): Inputs {
  const importsByFile = new Map(Object.entries(inputs).map(([path, { imports }]) => [absolute(path), imports]));
  const ownFiles = new Set([configFile]);
  const packages = new Map<string, string>();
  for (const file of ownFiles) {
    for (const { path, original = "", external } of importsByFile.get(file) ?? []) {
      if (external) continue;
      if (original.startsWith(".")) ownFiles.add(absolute(path));
      else {
        const { name, version } = packageOf(absolute(path)) ?? {};
        if (name && version && original.startsWith(name)) packages.set(name, version);
      }
    }
  }
  return { ownFiles: [...ownFiles], packages: Object.fromEntries([...packages].sort()) };
}

/** The files of which some code ended up in the bundle. */
export function includedFiles({ metafile }: Bundle): string[] {
  const parts = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.entries(inputs));
  return parts
    .filter(([path, { bytesInOutput }]) => bytesInOutput > 0 && path !== "<stdin>")
    .map(([path]) => absolute(path));
}
