import { dirname, isAbsolute, resolve } from "node:path";
import { type Context, type Environment, type ExecResult, isWithin } from "@hooks/core";
import { direnvEnvironment } from "@hooks/direnv";
import { locate } from "./locate.ts";
import type { Options } from "./options.ts";
import type { Kind, Task } from "./plan.ts";
import type { Subject } from "./subjects.ts";
import { COMPILER_LINE, type Finding, findingsIn, SYNTAX } from "./tool.ts";

/** One process: the tasks that share a tool, a config and arguments. */
export interface Job {
  readonly tasks: readonly [Task, ...Task[]];
  readonly program: string | undefined;
  readonly args: readonly string[];
  readonly env: Environment;
}

export interface Failure {
  readonly kind: "missing" | "crashed" | "hung";
  readonly detail: string;
}

/** Findings by the absolute path of their file. */
export type JobResult = Map<string, Finding[]> | Failure;

export type Done = readonly [Job, JobResult];

/** Maps a path to its counterpart in a copy of the tree. */
export type Move = (path: string) => string;

export const PAUSE_IN_MINUTES = 5;
const PARALLEL_JOBS = 4;

export async function jobsFor(ctx: Context<Options>, subjects: readonly Subject[], kind: Kind): Promise<Job[]> {
  const jobs = new Map<string, Job & { tasks: Task[] }>();
  for (const task of subjects.flatMap(({ tasks }) => tasks).filter((one) => one.kind === kind)) {
    const { tool, step, config, file } = task;
    const [directory, parent] = [dirname(config), dirname(file)];
    const env = await ctx.shared(`lint-on-write env ${directory}`, () => direnvEnvironment(ctx, directory));
    const program = ctx.shared(`lint-on-write program ${tool.name} ${parent}`, () => locate(ctx, task, env));
    const args = typeof step.args === "function" ? step.args(task) : step.args;
    const identity = JSON.stringify([task.key, config, program, args]);
    const job = jobs.get(identity);
    if (job) job.tasks.push(task);
    else
      jobs.set(identity, {
        tasks: [task],
        program,
        args,
        env: { ...env, NO_COLOR: "1", FORCE_COLOR: undefined, ...tool.env },
      });
  }
  return [...jobs.values()];
}

export async function inParallel<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: PARALLEL_JOBS }, worker));
}

function read({ step, tool, kind }: Task, result: ExecResult): Finding[] | undefined {
  try {
    const rule = kind === "format" ? SYNTAX : tool.name;
    const findings = step.read?.(result) ?? findingsIn(`${result.stdout}\n${result.stderr}`, COMPILER_LINE, rule);
    return result.exitCode === undefined ? undefined : findings;
  } catch {
    return undefined;
  }
}

function crash({ stderr, stdout, exitCode, failure }: ExecResult): Failure {
  const lines = `${stderr}\n${stdout}`.split("\n").map((line) => line.trim());
  const telling = lines.find((line) => /error\b.*\w|failed|invalid|\u00d7/i.test(line)) ?? lines.find(Boolean);
  const how = failure?.split("\n")[0] ?? `exit code ${exitCode}`;
  return { kind: "crashed", detail: [how, telling].filter(Boolean).join(": ").slice(0, 300) };
}

export async function runJob(
  ctx: Context<Options>,
  { tasks, program, args, env }: Job,
  moved: Move = (path: string): string => path,
): Promise<JobResult> {
  const [task] = tasks;
  if (!program) return { kind: "missing", detail: "" };
  const { timeout } = ctx.options;
  const hung: Failure = { kind: "hung", detail: `${timeout} s` };
  const pauseKey = `paused ${task.key} ${task.config}`;
  if (Date.now() < (ctx.state.get<number>(pauseKey) ?? 0)) return hung;

  const cwd = moved(dirname(task.config));
  const originals = new Map(tasks.map(({ file }) => [moved(file), file]));
  const movedArgs = args.map((arg) => (isAbsolute(arg) && isWithin(task.root, arg) ? moved(arg) : arg));
  const result = await ctx.exec(program, [...movedArgs, ...originals.keys()], { cwd, env, timeout });
  if (result.timedOut) {
    ctx.state.set(pauseKey, Date.now() + PAUSE_IN_MINUTES * 60_000);
    return hung;
  }
  const found = new Map(tasks.map(({ file }): [string, Finding[]] => [file, []]));
  const findings = read(task, result);
  for (const finding of findings ?? []) {
    const path = originals.get(resolve(cwd, finding.path));
    if (path) found.get(path)?.push({ ...finding, path });
  }
  const isExplained = result.exitCode === 0 || [...found.values()].some((list) => list.length > 0);
  return findings && isExplained ? found : crash(result);
}
