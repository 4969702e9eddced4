import { basename, dirname, join, sep } from "node:path";
import {
  type Analysis,
  absolute,
  type Effect,
  entriesOf,
  entryPath,
  isOpaque,
  realPath,
  replaceUnknown,
  UNKNOWN,
} from "@hooks/shell";
import { isCache, isLeftover, outputDirectoryOf } from "@hooks/unsaved";
import { type Places, zoneOf } from "./places.ts";

/** The paths that a partly unknown deletion could reach at worst, or "anything" when its known parts do not bound it. */
export function reachOf(
  { target, cwd, recursive, script }: Effect,
  places: Places,
  analysis: Analysis,
): string[] | "anything" {
  const full = absolute(cwd, target.value);
  const name = sep + basename(replaceUnknown(full, "?"));
  if (isCache(sep, name) || outputDirectoryOf(sep, name) || isLeftover(name)) return [];
  // Scripts work out paths of their own all the time. The known accident is the empty variable before a slash.
  if (script)
    return recursive && /\/\*?$/.test(target.value) && isOpaque(target.value.replace(/\/\*?$/, "")) ? "anything" : [];

  const isMany = recursive || target.matched || (isOpaque(target.value) && analysis.originsOf(target.value).length > 0);
  const [start = ""] = full.split(UNKNOWN);
  if (!start) return isMany ? "anything" : [];
  const isWhole = start.endsWith("/");
  const pinned = isWhole ? realPath(start) : (entryPath(cwd, start) as string);
  const zone = zoneOf(pinned, places);
  if (zone.kind === "temp" || (places.temps.includes(pinned) && !recursive)) return [];
  if (zone.kind !== "project") return "anything";
  if (!isMany) return [];
  if (isWhole) return pinned === zone.root ? "anything" : [pinned];
  return entriesOf(dirname(pinned)).flatMap((entry) =>
    entry.name.startsWith(basename(pinned)) ? [join(dirname(pinned), entry.name)] : [],
  );
}
