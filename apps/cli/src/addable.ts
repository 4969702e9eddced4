import { relative, resolve, sep } from "node:path";
import type { HandlerFactory, Preset } from "@hooks/core";
import { suggest } from "@hooks/core/check";
import { loadModule } from "./compile/load-config.ts";
import type { Target } from "./target.ts";
import { UserError } from "./user-error.ts";
import { bundledPackages } from "./version.ts";

/** A handler or a preset that can go into a config. */
export interface Addable {
  readonly kind: "handler" | "preset";
  readonly name: string;
  /** What the config imports. */
  readonly specifier: string;
}

function identify(value: unknown, specifier: string): Addable | undefined {
  const { definition, name } = Object(value) as Partial<HandlerFactory & Preset>;
  if (typeof value === "function") return definition && { kind: "handler", name: definition.name, specifier };
  return typeof name === "string" ? { kind: "preset", name, specifier } : undefined;
}

/** The handlers and presets that come with the CLI. */
async function bundledAddables(): Promise<Addable[]> {
  const found = bundledPackages.map(async (specifier) => identify((await import(specifier)).default, specifier) ?? []);
  return (await Promise.all(found)).flat();
}

/** Reads what the user typed: the name of one of ours, an installed package, or a path to a file. */
export async function findAddable(target: Target, typed: string): Promise<Addable> {
  const bundled = await bundledAddables();
  const ours = bundled.find(({ name, specifier }) =>
    [name, specifier, specifier.replace("@hooks/", "")].includes(typed),
  );
  if (ours) return ours;

  const isPath = /^[./]|\.m?[jt]s$/.test(typed);
  const route = relative(target.claudeDirectory, resolve(typed)).replaceAll(sep, "/").replace(/\.ts$/, "");
  const specifier = isPath ? route.replace(/^(?!\.\.\/)/, "./") : typed;
  const { value } = await loadModule(target, `export { default } from ${JSON.stringify(specifier)};`).catch(
    (error: Error) => {
      if (!error.message.includes(`Could not resolve "${specifier}"`)) throw error;
      if (isPath) throw new UserError(`There is no file ${typed}.`);
      const hint = suggest(
        typed,
        bundled.map(({ name }) => name),
      );
      throw new UserError(`There is no handler, preset or installed package "${typed}". ${hint}`);
    },
  );
  const addable = identify(value, specifier);
  if (!addable) throw new UserError(`The default export of ${typed} is neither a handler nor a preset.`);
  return addable;
}
