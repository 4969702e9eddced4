import { commandBehind, readText, rootOf, stampOf, textsAtTurnStart } from "@hooks/changes";
import type { Context } from "@hooks/core";
import { type FileMemory, recall } from "./memory.ts";
import type { Options } from "./options.ts";
import { LARGEST_FILE, type Task, tasksFor } from "./plan.ts";

/** A file that Claude changed, and that a tool is configured for. */
export interface Subject {
  readonly file: string;
  readonly root: string;
  readonly tasks: readonly Task[];
  memory: FileMemory;
}

const MOST_FILES = 500;

/** The text before an edit is no starting point if a command of Claude's wrote it, or if the edit never came. */
async function startingPoint(ctx: Context, file: string, text: string): Promise<FileMemory | undefined> {
  const memory = recall(ctx, file);
  if (memory?.previous && memory.text === text) return memory.previous;
  return memory?.changed && (await commandBehind(ctx, memory.changed)) ? memory.previous : memory;
}

export async function subjectsAmong(
  ctx: Context<Options>,
  files: readonly string[],
): Promise<{ subjects: Subject[]; pastLimits: string[] }> {
  const subjects: Subject[] = [];
  const pastLimits: string[] = [];
  const unknown: Subject[] = [];
  for (const file of files) {
    const [root, stamp] = [rootOf(ctx, file), stampOf(file)];
    const tasks = root && stamp ? tasksFor(ctx, file, root) : [];
    if (!root || !stamp || tasks.length === 0) continue;
    if (stamp.size > LARGEST_FILE || subjects.length >= MOST_FILES) {
      pastLimits.push(file);
      continue;
    }
    const text = readText(file);
    if (text === undefined) continue;
    const memory = await startingPoint(ctx, file, text);
    const subject = { file, root, tasks, memory: memory ?? { text: "", findings: {} } };
    subjects.push(subject);
    if (!memory) unknown.push(subject);
  }
  for (const root of new Set(unknown.map((subject) => subject.root))) {
    const here = unknown.filter((subject) => subject.root === root);
    const texts = await textsAtTurnStart(
      ctx,
      root,
      here.map(({ file }) => file),
    );
    for (const subject of here) subject.memory = { text: texts.get(subject.file) ?? "", findings: {} };
  }
  return { subjects, pastLimits };
}
