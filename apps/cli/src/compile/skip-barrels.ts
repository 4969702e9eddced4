import { namesOwnedBy, type PrintedModule } from "./printed-modules.ts";

// An import from a package's index runs every module behind it, and most events need two or three of them.

/** A line that starts another module. It is indented in a deferred part. */
const START = /^(?: {2})?([\w$]+)\(\);\n/gm;

/** Makes each module start only what it uses of an index. `isPure` tells the files that have no side effects. */
export function withoutBarrels(modules: readonly PrintedModule[], isPure: (path: string) => boolean): PrintedModule[] {
  const byInitialiser = new Map(modules.map((module) => [module.deferred?.initialiser, module]));
  const owners = new Map(modules.flatMap((module) => namesOwnedBy(module).map((name) => [name, module])));
  const starts = new Map(
    modules.map((module) => {
      const lines = [...(module.deferred?.body.matchAll(START) ?? [])];
      return [module, lines.flatMap(([, name]) => byInitialiser.get(name) ?? [])];
    }),
  );
  const reachedFrom = (first: readonly PrintedModule[]): Set<PrintedModule> => {
    const reached = new Set(first);
    for (const module of reached) for (const started of starts.get(module) ?? []) reached.add(started);
    return reached;
  };
  const isBarrel = (module: PrintedModule): boolean =>
    module.functions.length === 0 &&
    module.deferred?.body.replace(START, "").trim() === "});" &&
    [module, ...(starts.get(module) ?? [])].every(({ path }) => isPure(path));
  const barrels = new Set(modules.filter(isBarrel));
  const skippable = reachedFrom([...barrels]);
  // esbuild prints an eager module in pieces, and one may pass on what another uses.
  const eagerMentions = new Set(modules.flatMap(({ deferred, mentions }) => (deferred ? [] : [...mentions])));
  const reachable = new Map<PrintedModule, Set<PrintedModule>>();

  return modules.map((module): PrintedModule => {
    if (barrels.has(module) || barrels.size === 0) return module;
    const { deferred, eager, mentions } = module;
    const owning = [...(deferred ? mentions : eagerMentions)].flatMap((name) => owners.get(name) ?? []);
    const wanted = new Set(owning.filter((owner) => owner !== module && skippable.has(owner)));
    // Any module may pass on a barrel's names, so what is used behind it is started too.
    const direct = (line: string, name: string): string => {
      const started = byInitialiser.get(name);
      if (!started) return line;
      const behind = reachable.get(started) ?? reachedFrom([started]);
      reachable.set(started, behind);
      const used = [...wanted].filter((owner) => behind.has(owner) && wanted.delete(owner));
      const all = new Set(barrels.has(started) ? used : [started, ...used]);
      return [...all].map((one) => `  ${one.deferred?.initialiser}();\n`).join("");
    };
    return deferred
      ? { ...module, deferred: { ...deferred, body: deferred.body.replace(START, direct) } }
      : { ...module, eager: eager.replace(START, direct) };
  });
}
