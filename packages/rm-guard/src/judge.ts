import { join } from "node:path";
import { ancestors, ask, type Context, deny, type Verdict } from "@hooks/core";
import { type Analysis, inspect, realPath } from "@hooks/shell";
import { holds, isCache, isLeftover, type Loss, matters } from "@hooks/unsaved";
import { findCatastrophe, isEmptied } from "./catastrophes.ts";
import * as messages from "./messages.ts";
import type { Options } from "./options.ts";
import { type Places, placesOf, withAddedDirectories, zoneOf } from "./places.ts";
import { examineProject } from "./project.ts";
import { madeBySession, noteMade, noteParked, parkedPaths } from "./session.ts";
import { type Plan, planOf, type Target } from "./targets.ts";
import { reachOf } from "./unknown.ts";

/** Under the home directory. Tools fill these again. */
const USER_CACHES = [
  ".cache",
  ".npm",
  "Library/Caches",
  "Library/Developer/Xcode/DerivedData",
  ".gradle/caches",
  ".m2/repository",
  ".cargo/registry",
  ".yarn/cache",
  ".bun/install/cache",
  ".local/share/pnpm/store",
  "go/pkg/mod",
];

function isHarmlessOutside({ path, how, effect }: Target, { home = "/" }: Places): boolean {
  const stats = inspect(path, false);
  if (how !== "delete")
    return (
      !stats?.isFile() || stats.size === 0 || /^\/(proc|sys)\//.test(path) || (how === "overwrite" && isLeftover(path))
    );
  // What Claude names is worth a question even if it is missing here, since the hook may see less than the command.
  if (effect.script && !stats) return true;
  return (
    holds(home, path) &&
    (USER_CACHES.some((cache) => holds(join(home, cache), path)) ||
      isCache(home, path.replace(/\/lib\/node_modules.*/, "")))
  );
}

function remember({ made, transfers: { moves } }: Plan, places: Places, ctx: Context): void {
  const isTemp = (path: string): boolean => zoneOf(path, places).kind === "temp";

  const moved = new Set(moves.map(({ to }) => to));
  noteMade(
    [...new Set(made)].filter((path) => !moved.has(path) && !isTemp(path)),
    ctx,
  );
  for (const { from, to } of moves.slice(0, 50)) if (isTemp(to) && !isTemp(from)) noteParked(to, ctx);
}

/** What the session moved into a temp directory, and these targets now take. */
function parkedAmong(targets: readonly Target[], ctx: Context): string[] {
  const parked = targets.length > 0 ? parkedPaths(ctx) : [];
  return parked.flatMap((place) =>
    targets.flatMap(({ path }) => (holds(path, place) ? [place] : holds(place, path) ? [path] : [])),
  );
}

export async function judge(analysis: Analysis, ctx: Context<Options>): Promise<Verdict<"deny" | "ask"> | undefined> {
  const plan = planOf(analysis);
  if (plan.targets.length + plan.unknown.length + plan.made.length + plan.transfers.moves.length === 0)
    return undefined;
  let places = placesOf(ctx);
  if (plan.unknown.length > 0 || plan.targets.some(({ path }) => zoneOf(path, places).kind === "outside"))
    places = withAddedDirectories(places, ctx);
  const targets = [...plan.targets];
  const unknown = new Set<string>();
  for (const effect of plan.unknown) {
    const reach = reachOf(effect, places, analysis);
    if (reach === "anything") unknown.add(effect.target.source);
    else
      for (const path of reach)
        targets.push({ path, effect: { ...effect, recursive: true }, how: "delete", named: false });
  }
  const catastrophe = findCatastrophe(targets, places);
  if (catastrophe) return deny(messages.describeCatastrophe(catastrophe));

  const zones = targets.map(({ path }) => zoneOf(path, places));
  const inZone = (kind: string, root?: string): Target[] =>
    targets.filter((_, index) => zones[index]?.kind === kind && Object(zones[index]).root === root);
  const away = inZone("outside").filter((target) => !isHarmlessOutside(target, places));
  const isScratch = madeBySession(ctx);
  const isMinor = ({ path, effect }: Target): boolean =>
    plan.transfers.keeps(path, effect.position) || (!inspect(path, false)?.isDirectory() && isScratch(path));
  const made = new Set(away.length > 0 ? plan.made.flatMap((path) => [...ancestors(path)]) : []);
  const isOwn = ({ path }: Target): boolean => made.has(path) && !inspect(path, false);
  const outside = [...new Set(away.filter((target) => !isOwn(target) && !isMinor(target)).map(({ path }) => path))];
  const emptied = places.temps.filter((temp) => ["/tmp", "/var/tmp"].includes(temp) && isEmptied(temp, targets));

  const cwd = realPath(ctx.cwd);
  const concerns = [
    ...(outside.length + emptied.length > 0 ? [messages.describeOutside([...emptied, ...outside], cwd)] : []),
    ...(unknown.size > 0 ? [messages.describeUnknown([...unknown])] : []),
  ];
  const doomed = [...away.map(({ path }) => path), ...parkedAmong(inZone("temp"), ctx)];
  const losses: Loss[] = [];
  for (const root of places.projects) {
    const own = inZone("project", root);
    if (own.length === 0) continue;
    const { guarded, gitInternals, serious, minor } = await examineProject(root, own, plan.transfers, analysis, ctx);
    if (guarded.length > 0) concerns.push(messages.describeProtected(guarded, cwd));
    if (gitInternals.length > 0) concerns.push(messages.describeGitInternals(gitInternals, cwd));
    if (serious.size > 0) concerns.push(messages.describeLosses(serious, cwd));
    for (const path of guarded) doomed.push(path);
    for (const loss of [...serious.values(), minor].flat()) losses.push(loss);
  }
  remember(plan, places, ctx);

  const needed = [...doomed, ...losses.filter(matters).map(({ path }) => path)];
  const extras = losses.filter((loss) => !matters(loss)).map(({ path }) => path);
  const copy = needed.length + extras.length > 0 ? (await import("./copies.ts")).keepCopy(needed, extras, ctx.env) : 0;
  if (concerns.length > 0) return ask(messages.describeAll(concerns, copy));
  return copy instanceof Error ? ask(messages.describeAll([messages.describeUnsaved(needed, cwd)], copy)) : undefined;
}
