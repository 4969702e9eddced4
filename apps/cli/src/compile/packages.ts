import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { ancestors } from "@hooks/core";
import { readJson } from "@hooks/runner/layout";

export interface Package {
  readonly directory: string;
  readonly name: string;
  readonly version?: string;
  readonly license?: string;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
}

export const CLI_DIRECTORY: string = import.meta.dirname;

/** The package that an import of `name` in `from` finds. */
export function findPackage(name: string, from: string): Package | undefined {
  for (const ancestor of ancestors(from)) {
    const directory = join(ancestor, "node_modules", name);
    const manifest = readJson<Package>(join(directory, "package.json"));
    if (manifest) return { ...manifest, directory: realpathSync(directory) };
  }
  return undefined;
}

export function packageOf(file: string): Package | undefined {
  for (const directory of ancestors(dirname(file))) {
    const manifest = readJson<Partial<Package>>(join(directory, "package.json"));
    if (manifest?.name) return { ...manifest, name: manifest.name, directory };
  }
  return undefined;
}

function licenceOf({ directory, license }: Package): string {
  const files = readdirSync(directory, { withFileTypes: true }).filter(
    (entry) => /^(licen[cs]e|copying|notice)(\.|-|$)/i.test(entry.name) && !entry.isDirectory(),
  );
  const texts = files
    .map(({ name }) => name)
    .sort()
    .map((name) => readFileSync(join(directory, name), "utf8"));
  return texts.join("\n").replaceAll("\r\n", "\n").trim() || `Licence: ${license ?? "not stated"}`;
}

/** Minifying drops licence comments, so the licences travel in a file of their own. */
export function noticesFor(files: readonly string[]): string {
  const onePerDirectory = new Map(files.map((file) => [dirname(file), file])).values();
  const packages = [...onePerDirectory].flatMap((file) => packageOf(file) ?? []);
  const byLabel = new Map(packages.map((found) => [`${found.name} ${found.version ?? ""}`.trim(), found]));
  const labelsByText = new Map<string, string[]>();
  for (const label of [...byLabel.keys()].sort()) {
    const text = licenceOf(byLabel.get(label) as Package);
    labelsByText.set(text, [...(labelsByText.get(text) ?? []), label]);
  }
  const sections = [...labelsByText].map(([text, labels]) => `${labels.join("\n")}\n\n${text}\n`);
  return ["The runner in this directory contains these packages.\n", ...sections].join(`\n${"-".repeat(72)}\n\n`);
}
