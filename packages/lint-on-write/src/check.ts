import { readText, withLocks } from "@hooks/changes";
import type { Context } from "@hooks/core";
import { filesBeingEdited } from "./announcements.ts";
import { Revision } from "./compare.ts";
import { type Failure, inParallel, type Job, type JobResult, jobsFor, LONGEST_REWRITE, runJob } from "./jobs.ts";
import { conclude, type Draft, judge } from "./judge.ts";
import { lastSeen, recall, remember } from "./memory.ts";
import type { Options } from "./options.ts";
import type { Kind, Task } from "./plan.ts";
import type { Subject } from "./subjects.ts";
import type { Finding } from "./tool.ts";

export interface Checked {
  /** New, and not held. */
  readonly findings: Finding[];
  readonly failures: [Task, Failure][];
}

/** A tool that writes gets only the files that no agent is about to edit. That agent's batch will see to the others. */
export async function runStep(
  ctx: Context<Options>,
  subjects: readonly Subject[],
  kind: Kind,
): Promise<[Job, JobResult][]> {
  const tasks = subjects.flatMap((subject) => subject.tasks).filter((task) => task.kind === kind);
  const done: [Job, JobResult][] = [];
  await inParallel(await jobsFor(ctx, tasks), (whole) => {
    const locks = kind === "lint" ? [] : whole.tasks.map(({ file }) => file);
    return withLocks(ctx, locks, LONGEST_REWRITE + 1, async () => {
      const busy = filesBeingEdited(ctx);
      const [first, ...rest] = whole.tasks.filter(({ file }) => !busy.has(file));
      const job: Job | undefined = first && { ...whole, tasks: [first, ...rest] };
      if (job) done.push([job, await runJob(ctx, job)]);
    });
  });
  return done;
}

/** Formats and lints the files that have changed since they were last seen. */
export async function check(ctx: Context<Options>, all: readonly Subject[]): Promise<Checked> {
  const subjects = all.filter(({ file, memory }) => readText(file) !== lastSeen(memory));
  if (subjects.length === 0) return { findings: [], failures: [] };
  const formatted = await runStep(ctx, subjects, "format");
  const drafts = new Map<string, Draft>();
  for (const { file, memory } of subjects) {
    const text = readText(file) ?? "";
    drafts.set(file, { memory, text, revision: new Revision(memory.text, text), judged: new Map() });
  }
  const done = [...formatted, ...(await runStep(ctx, subjects, "lint"))];
  const failures: Checked["failures"] = [];
  await inParallel(done, async ([job, result]) => {
    if (result instanceof Map) await judge(ctx, job, result, drafts);
    else failures.push([job.tasks[0], result]);
  });

  const findings = await withLocks(ctx, ["memory"], 5, async () => {
    const busy = filesBeingEdited(ctx);
    return subjects.flatMap((subject) => {
      const { file, tasks } = subject;
      const draft = drafts.get(file);
      // Whoever is changing it now will have it checked.
      if (!draft || busy.has(file) || readText(file) !== draft.text) return [];
      const latest = recall(ctx, file);
      const isReported = latest && !latest.isPending && lastSeen(latest) === draft.text;
      const { memory, fresh } = isReported ? { memory: latest, fresh: [] } : conclude(draft, tasks);
      subject.memory = memory;
      remember(ctx, file, memory);
      return fresh;
    });
  });
  return { findings, failures };
}
