// From a command's effects to the things on the disk, as it is now, that they would destroy.
import { basename, dirname, join } from "node:path";
import { type Analysis, absolute, type Effect, entryPath, inspect, isKnown, realPath } from "@hooks/shell";
import { holds } from "@hooks/unsaved";

export interface Target {
  readonly path: string;
  readonly effect: Effect;
  readonly how: "delete" | "truncate" | "overwrite";
  /** Somebody wrote this very path. */
  readonly named: boolean;
}

export interface Transfer {
  readonly kind: Effect["kind"];
  readonly from: string;
  readonly to: string;
  readonly position: number;
  /** A later part of the command deletes the new place. */
  doomed: boolean;
}

export interface Plan {
  readonly targets: readonly Target[];
  /** Those whose path is partly unknown. */
  readonly unknown: readonly Effect[];
  readonly transfers: readonly Transfer[];
  readonly made: readonly string[];
}

/** Writing a file from its own content edits it, and writing nothing empties it. */
function howOverwritten({ content = [] }: Effect, path: string, { originsOf }: Analysis): Target["how"] | undefined {
  const sources = content.flatMap(originsOf).flatMap((origin) => (origin.kind === "files" ? origin.paths : []));
  if (sources.some((source) => isKnown(source) && realPath(source) === path)) return undefined;
  return content.every((piece) => piece === "" || piece === "\n") ? "truncate" : "overwrite";
}

/** Where the things at `path` are now, before the command has moved them. */
function traceBack(path: string, recursive: boolean, transfers: readonly Transfer[]): string[] {
  const places = [path];
  for (let index = transfers.length - 1; index >= 0; index--) {
    const transfer = transfers[index] as Transfer;
    const { kind, from, to } = transfer;
    for (const place of kind === "link" ? [] : places.slice(0, 100)) {
      // A pattern could not match there, since the directory did not exist yet.
      const swept = basename(place).includes("*") && holds(dirname(place), to);
      const whole =
        place === to ||
        (recursive && holds(place, to)) ||
        (swept && (basename(place) === "*" || dirname(place) === to));
      transfer.doomed ||= whole;
      if (kind === "move" && (whole || holds(to, place))) places.push(whole ? from : from + place.slice(to.length));
    }
  }
  return places;
}

export function planOf(analysis: Analysis): Plan {
  const plan = { targets: [] as Target[], unknown: [] as Effect[], transfers: [] as Transfer[], made: [] as string[] };
  const parents = new Map<string, string>();
  const links: Transfer[] = [];
  const resolve = (full: string): string | undefined => {
    if (!isKnown(full) || /\/\.{0,2}$/.test(full)) return entryPath("/", full);
    if (!parents.has(dirname(full))) parents.set(dirname(full), realPath(dirname(full)));
    return join(parents.get(dirname(full)) as string, basename(full));
  };

  for (const effect of analysis.effects) {
    const { kind, target, cwd, from, position } = effect;
    let path = resolve(absolute(cwd, target.value));
    if (!path) {
      if (kind === "delete") plan.unknown.push(effect);
      continue;
    }
    const entry = path;
    const link = links.findLast(({ to }) => holds(to, entry) && (to !== entry || target.value.endsWith("/")));
    if (link) path = link.from + path.slice(link.to.length);

    if (from !== undefined) {
      const source = resolve(from);
      if (source)
        (kind === "link" ? links : plan.transfers).push({ kind, from: source, to: path, position, doomed: false });
    } else if (kind === "delete") {
      for (const place of traceBack(path, Boolean(effect.recursive), plan.transfers)) {
        plan.targets.push({ path: place, effect, how: "delete", named: !target.matched });
      }
    } else if (kind === "truncate" || (kind === "overwrite" && inspect(path, true))) {
      const real = realPath(path);
      const how = kind === "truncate" ? kind : howOverwritten(effect, real, analysis);
      if (how) plan.targets.push({ path: real, effect, how, named: !target.matched });
    } else if (/^\/dev\//.test(path)) plan.targets.push({ path, effect, how: "truncate", named: true });
    else plan.made.push(path);
  }
  return plan;
}

/** Whether an earlier part of the command has moved or copied this path to a place that stays. */
export function isKeptElsewhere(path: string, { position }: Effect, transfers: readonly Transfer[]): boolean {
  return transfers.some(
    (transfer) =>
      !transfer.doomed && transfer.position <= position && holds(transfer.from, path) && transfer.to !== path,
  );
}
