import { readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isWithin } from "@hooks/core";
import { inspect } from "@hooks/shell";
import { type Places, zoneOf } from "./places.ts";

export interface Catastrophe {
  readonly what: "root" | "home" | "project" | "history";
  readonly path: string;
}

/** `dir/*` names everything but the hidden files, which is as bad as naming `dir`. */
function isEmptied(directory: string, swept: ReadonlySet<string>): boolean {
  const names = new Set([...swept].filter((path) => dirname(path) === directory).map((path) => basename(path)));
  return names.size > 0 && readdirSync(directory).every((name) => name.startsWith(".") || names.has(name));
}

/** `removed` are the targets of recursive deletions, and `swept` those of them that a bare `*` matched. */
export function findCatastrophe(
  removed: readonly string[],
  swept: ReadonlySet<string>,
  places: Places,
): Catastrophe | undefined {
  const vital: Catastrophe[] = [
    { what: "root", path: "/" },
    ...(places.home ? [{ what: "home", path: places.home } as const] : []),
    ...places.projects.map((path) => ({ what: "project", path }) as const),
  ];
  const hit = vital.find(({ path }) => removed.some((target) => isWithin(target, path)) || isEmptied(path, swept));
  const history = removed.find(
    (path) =>
      /[\\/]\.git([\\/](objects|refs))?$/.test(path) && zoneOf(path, places).kind !== "temp" && inspect(path, false),
  );
  return hit ?? (history ? { what: "history", path: history } : undefined);
}
