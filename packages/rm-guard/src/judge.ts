import { basename, dirname } from "node:path";
import { ancestors, ask, type Context, deny, type Verdict } from "@hooks/core";
import { absolute, entryPath, inspect, realPath, UNKNOWN } from "@hooks/shell";
import { findCatastrophe } from "./catastrophes.ts";
import type { Deletion } from "./deletions.ts";
import { isCache, outputDirectoryOf } from "./file-kinds.ts";
import * as messages from "./messages.ts";
import type { Options } from "./options.ts";
import { type Places, placesOf, zoneOf } from "./places.ts";
import { findLosses, type Loss } from "./unsaved.ts";

interface Target extends Deletion {
  readonly path: string;
}

/** Judges a partly unknown target by the directory that its known start pins it to. */
function isRiskyUnknown({ target, cwd, recursive }: Deletion, places: Places): boolean {
  const [start = ""] = absolute(cwd, target.value).split(UNKNOWN);
  if (!start) return recursive || target.matched;
  const pinned = start.endsWith("/") ? realPath(start) : (entryPath(cwd, start) as string);
  const zone = zoneOf(pinned, places);
  if (zone.kind !== "project") return zone.kind === "outside" && (recursive || !places.temps.includes(pinned));
  const directory = start.endsWith("/") ? pinned : dirname(pinned);
  return (recursive || target.matched) && !isCache(zone.root, directory) && !outputDirectoryOf(zone.root, directory);
}

function byTarget(losses: readonly Loss[], targets: readonly Target[]): Map<string, Loss[]> {
  const known = new Map(targets.map((target) => [target.path, target]));
  const groups = new Map<string, Loss[]>();
  for (const loss of losses) {
    const target = known.get([...ancestors(loss.path)].findLast((path) => known.has(path)) ?? "") as Target;
    // Whoever names one new file, and nothing else, knows what it is.
    if (target.alone && loss.path === target.path && loss.kind === "untracked") continue;
    if (!groups.has(target.path)) groups.set(target.path, []);
    groups.get(target.path)?.push(loss);
  }
  return groups;
}

async function concernsInProject(
  root: string,
  targets: Target[],
  ctx: Context<Options>,
  cwd: string,
): Promise<string[]> {
  const { protect, disposable } = ctx.options;
  const globs = protect.length + disposable.length > 0 ? await import("./globs.ts") : undefined;
  const isDisposable = globs?.globMatcher(root, disposable) ?? ((): boolean => false);
  const guarded =
    globs && protect.length > 0 ? targets.flatMap(({ path }) => globs.findMatch(root, protect, path) ?? []) : [];
  if (guarded.length > 0) return [messages.describeProtected(guarded, cwd)];

  const inGit = ({ path }: Target): boolean => /[\\/]\.git([\\/]|$)/.test(path);
  const internals = targets.filter((target) => inGit(target) && !target.path.endsWith(".lock"));
  if (internals.length > 0)
    return [
      messages.describeGitInternals(
        internals.map(({ path }) => path),
        cwd,
      ),
    ];

  const doubtful = targets.filter(
    (target) => !inGit(target) && !isCache(root, target.path) && !isDisposable(target.path),
  );
  const losses = await findLosses(
    ctx,
    root,
    doubtful.map(({ path }) => path),
  );
  const groups = byTarget(
    losses.filter(({ path }) => !isDisposable(path)),
    doubtful,
  );
  return groups.size > 0 ? [messages.describeLosses(groups, cwd)] : [];
}

function wouldBeRemoved({ path, recursive }: Target): boolean {
  const stats = inspect(path, false);
  return stats !== undefined && (recursive || !stats.isDirectory());
}

export async function judge(
  deletions: readonly Deletion[],
  ctx: Context<Options>,
): Promise<Verdict<"deny" | "ask"> | undefined> {
  const places = placesOf(ctx);
  const cwd = realPath(ctx.cwd);
  const targets: Target[] = [];
  const unknown = new Set<string>();
  for (const deletion of deletions) {
    const path = entryPath(deletion.cwd, deletion.target.value);
    if (path) targets.push({ ...deletion, path });
    else if (isRiskyUnknown(deletion, places)) unknown.add(deletion.target.source);
  }

  const recursive = targets.filter((target) => target.recursive);
  const swept = recursive.filter(({ target }) => target.matched && basename(target.source) === "*");
  const catastrophe = findCatastrophe(
    recursive.map(({ path }) => path),
    new Set(swept.map(({ path }) => path)),
    places,
  );
  if (catastrophe) return deny(messages.describeCatastrophe(catastrophe));

  const zones = targets.map(({ path }) => zoneOf(path, places));
  const outside = [...new Set(targets.filter((_, index) => zones[index]?.kind === "outside").map(({ path }) => path))];
  const concerns = [
    ...(outside.length > 0 ? [messages.describeOutside(outside, cwd)] : []),
    ...(unknown.size > 0 ? [messages.describeUnknown([...unknown])] : []),
  ];
  for (const root of places.projects) {
    const own = targets.filter((target, index) => {
      const zone = zones[index];
      return zone?.kind === "project" && zone.root === root && wouldBeRemoved(target);
    });
    if (own.length > 0) concerns.push(...(await concernsInProject(root, own, ctx, cwd)));
  }
  return concerns.length > 0 ? ask(`rm-guard: ${concerns.join(" ")}`) : undefined;
}
