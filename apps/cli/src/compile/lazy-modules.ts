import type { Metafile } from "esbuild";
import { withZodOnDemand } from "./lazy-zod.ts";
import { nested, type Piece } from "./nest-modules.ts";
import { namesIn, namesOwnedBy, type PrintedModule, readModules } from "./printed-modules.ts";
import { withoutBarrels } from "./skip-barrels.ts";

// esbuild defers a lazily imported module's statements, but hoists its functions to the top of the bundle, where every
// event pays to create them and to read them from the code cache. This moves them into the deferred part.

/** The names that are needed outside the deferred part of the module that owns them. */
function sharedNames(modules: readonly PrintedModule[]): Set<string> {
  const shared = new Set<string>();
  for (const module of modules) {
    const own = new Set(namesOwnedBy(module));
    for (const name of module.mentions) if (!own.has(name)) shared.add(name);
    if (module.deferred) for (const name of namesIn(module.eager)) shared.add(name);
  }
  return shared;
}

/** In an import cycle, a module's functions can be called before its statements have run. */
function reachableFromCycles({ inputs }: Metafile): Set<string> {
  const importsOf = (path: string): string[] =>
    inputs[path]?.imports.filter(({ kind }) => kind !== "dynamic-import").map((imported) => imported.path) ?? [];
  const [finished, open, found] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const visit = (path: string): void => {
    if (open.has(path) && !finished.has(path)) found.add(path);
    if (open.has(path)) return;
    open.add(path);
    for (const imported of importsOf(path)) visit(imported);
    finished.add(path);
  };
  for (const path of Object.keys(inputs)) visit(path);
  for (const path of found) for (const imported of importsOf(path)) found.add(imported);
  return found;
}

function declare(names: readonly string[]): string {
  return names.length > 0 ? `var ${names.join()};\n` : "";
}

function print(module: PrintedModule, index: number, shared: ReadonlySet<string>, staysHoisted: boolean): Piece {
  const { functions, exported, eager, deferred } = module;
  if (!deferred) return { names: [], head: eager, tail: "", canMove: false, canHold: false };
  const { variables, initialiser, helper, body } = deferred;
  // V8 would read an arrow function again for each module around it.
  // The boot file learns from these marks when its code cache lacks a module.
  const opening = `var ${initialiser} = ${helper}(function() {\n__ran[${index}] = 1;\n`;
  const canMove = eager.trim() === "";
  const names = [...namesOwnedBy(module), initialiser];
  if (staysHoisted) {
    const hoisted = (exported ? `var ${exported.text}` : "") + functions.map(({ text }) => text).join("");
    return { names, head: hoisted + eager + declare(variables) + opening, tail: body, canMove, canHold: false };
  }
  const outer = namesOwnedBy(module).filter((name) => shared.has(name) || name === exported?.name);
  const inner = variables.filter((name) => !shared.has(name));
  const definitions = functions.map(({ name, text }) =>
    shared.has(name) ? `${name} = ${text.replace(` ${name}(`, "(")};` : text,
  );
  const tail = declare(inner) + definitions.join("") + (exported?.text ?? "") + body;
  return { names, head: eager + declare(outer) + opening, tail, canMove, canHold: canMove };
}

/** Rearranges a bundle so that an event pays only for the modules that it runs. */
export function withLazyModules(code: string, metafile: Metafile, isPure: (path: string) => boolean): string {
  const modules = withoutBarrels(withZodOnDemand(readModules(code)), isPure);
  const shared = sharedNames(modules);
  const hoisted = reachableFromCycles(metafile);
  const printed = modules.map((module, index) => print(module, index, shared, hoisted.has(module.path)));
  return `var __ran = module.ran ?? [];\n${nested(printed)}`;
}
