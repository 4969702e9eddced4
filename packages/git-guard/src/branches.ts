import { type Argument, isKnown, parseOptions, valuesOf } from "@hooks/shell";
import * as messages from "./messages.ts";
import type { Check, Repository, Situation } from "./repository.ts";

/** Lists up to a hundred commits, each as its short hash and its subject. */
export const LOG: readonly string[] = ["log", "--no-show-signature", "--format=%h %s", "-100", "--ignore-missing"];

/** The checked-out branch once the command's earlier parts have run. Empty when detached. */
export async function currentBranch({ earlier, repository }: Situation): Promise<string> {
  for (const { subcommand, args } of earlier().toReversed()) {
    const { operands, get } = parseOptions(args, { valued: "-b -B -c -C" });
    const name =
      get("-b", "-B", "-c", "-C") ??
      (operands.length === 1 && !valuesOf(args).includes("--") ? operands[0]?.value : undefined);
    if (/^(checkout|switch)$/.test(subcommand) && name && name !== "." && name !== "-") return name;
  }
  return (await repository.ask("symbolic-ref", "-q", "--short", "HEAD")).trim();
}

/** Whether `holder` has the same changes as `tip`, as after a squash merge, a rebase or a cherry-pick. */
async function hasChangesOf(tip: string, holder: string, repository: Repository): Promise<boolean> {
  const names = async (...range: string[]): Promise<string[]> =>
    repository.lines("diff-tree", "-r", "--name-only", ...range);
  const [own, differing] = await Promise.all([names("--merge-base", holder, tip), names(holder, tip)]);
  const different = new Set(differing);
  if (own.length > 0 && !own.some((name) => different.has(name))) return true;
  const marks = await repository.lines("cherry", holder, tip);
  return marks.length > 0 && marks.every((line) => line.startsWith("-"));
}

export async function anyHasChangesOf(
  tip: string,
  holders: readonly string[],
  repository: Repository,
): Promise<boolean> {
  for (const holder of holders) if (await hasChangesOf(tip, holder, repository)) return true;
  return false;
}

/** The revisions that the command's earlier parts merge, push or give a second name. */
function heldEarlier({ earlier }: Situation): string[] {
  return earlier().flatMap(({ subcommand, args }) => {
    const { operands, has } = parseOptions(args, { valued: "-m -X -s" });
    const words = valuesOf(operands);
    if (has("-d", "-D", "--delete")) return [];
    if (subcommand === "merge" || subcommand === "cherry-pick") return words;
    if (subcommand === "push")
      return words
        .slice(1)
        .map((refspec) => refspec.replace(/^\+|:.*/g, ""))
        .filter(Boolean);
    return subcommand === "branch" || subcommand === "tag" || has("-b", "-c") ? words.slice(1, 2) : [];
  });
}

/** The commits that nothing would hold once these branches are deleted, or moved to `destination`. "" is a detached HEAD. */
export async function orphanedBy(
  names: readonly string[],
  destination: string | undefined,
  situation: Situation,
): Promise<string[]> {
  const { repository } = situation;
  const tips = names.map((name) => (name ? `refs/heads/${name}` : "HEAD"));
  const kept = [...heldEarlier(situation), ...(destination ? [destination] : [])].filter(
    (name) => isKnown(name) && !name.startsWith("-"),
  );
  const others = [...names.map((name) => `--exclude=${name}`), "--branches", "--tags", "--remotes", ...kept];
  const orphansOf = (revisions: readonly string[]): Promise<string[]> =>
    repository.lines(...LOG, ...revisions, "--not", ...others, "--");
  const commits = await orphansOf(tips);
  if (commits.length === 0) return [];
  const holders = destination ? [destination] : ["HEAD", "origin/HEAD"];
  for (const tip of tips) {
    const own = tips.length === 1 ? commits : await orphansOf([tip]);
    if (own.length > 0 && !(await anyHasChangesOf(tip, holders, repository))) return own;
  }
  return [];
}

/** An unknown name may be any branch, unless it comes from a list of merged ones. */
async function branchesNamed(words: readonly Argument[], situation: Situation): Promise<string[]> {
  const names = valuesOf(words);
  const isMerged = (name: string): boolean =>
    situation.analysis
      .originsOf(name)
      .some((origin) => origin.kind === "output" && origin.words.some((word) => word.startsWith("--merged")));
  if (names.every((name) => isKnown(name) || isMerged(name))) return names.filter(isKnown);
  const [all, current] = await Promise.all([
    situation.repository.lines("for-each-ref", "--format=%(refname:short)", "refs/heads"),
    currentBranch(situation),
  ]);
  const filters = names
    .flatMap(situation.analysis.originsOf)
    .flatMap((origin) => origin.filters.filter(({ edits }) => !edits));
  // A filter that looks for more than the name, such as "gone", rules nothing out.
  const chosen = all.filter((name) =>
    filters.every((filter) =>
      [name, `  ${name}`, `  ${name} 0000000 [origin/${name}: gone]`].some((line) => filter.apply(line) !== undefined),
    ),
  );
  return chosen.filter((name) => name !== current);
}

export const branch: Check = async (situation) => {
  const { operands, has } = parseOptions(situation.call.args, {
    valued: "-u --set-upstream-to --contains --points-at --sort --format",
  });
  const forced = has("-f", "--force");
  const [first, second] = valuesOf(operands);
  if (has("-r", "--remotes") || first === undefined) return undefined;
  if (has("-D") || (has("-d", "--delete") && forced)) {
    const names = await branchesNamed(operands, situation);
    return names.length > 0 ? messages.commits(await orphanedBy(names, undefined, situation)) : undefined;
  }
  if (has("-M", "-C") || (has("-m", "-c", "--move", "--copy") && forced)) {
    return messages.commits(await orphanedBy([second ?? first], second ? first : "HEAD", situation));
  }
  return forced ? messages.commits(await orphanedBy([first], second ?? "HEAD", situation)) : undefined;
};

export const updateRef: Check = async (situation) => {
  const { operands, has } = parseOptions(situation.call.args, { valued: "-m" });
  const [ref = "", value] = valuesOf(operands);
  if (ref === "refs/stash") return messages.stashes(await situation.repository.lines("stash", "list"));
  const name = ref === "HEAD" ? await currentBranch(situation) : /^refs\/heads\/(.+)/.exec(ref)?.[1];
  return name ? messages.commits(await orphanedBy([name], has("-d") ? undefined : value, situation)) : undefined;
};
