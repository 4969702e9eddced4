import { mayHoldOtherWork, textsAtTurnStart } from "@hooks/changes";
import type { Context } from "@hooks/core";
import { leadTo, type Undone, undo } from "./edits.ts";
import { type FileMemory, lastSeen } from "./memory.ts";
import type { Subject } from "./subjects.ts";

// A hook in front of every edit would cost a second start of Node, so the earlier text is worked out afterwards.

/** A file as it was before Claude's change. */
export interface StartingPoint extends FileMemory {
  /** What was known before the user changed the file to `text`. */
  readonly previous?: FileMemory;
}

export const EMPTY: StartingPoint = { text: "", findings: {} };

function at(text: string, memory: FileMemory | undefined): StartingPoint {
  return memory && lastSeen(memory) === text ? memory : { text, findings: {}, previous: memory };
}

/** Each file's last check in this turn, or else its text when the turn began. */
async function lastKnown(ctx: Context, subjects: readonly Subject[]): Promise<Map<string, FileMemory>> {
  const known = new Map(subjects.flatMap(({ file, memory }) => (memory ? [[file, memory] as const] : [])));
  const unknown = subjects.filter(({ memory }) => !memory);
  for (const root of new Set(unknown.map((subject) => subject.root))) {
    const files = unknown.filter((subject) => subject.root === root).map(({ file }) => file);
    for (const [file, text] of await textsAtTurnStart(ctx, root, files)) known.set(file, at(text, undefined));
  }
  return known;
}

/** Taking the edits back leaves in what the user did since the file was last known, which is not Claude's. */
export async function startingPoints(ctx: Context, subjects: readonly Subject[]): Promise<Map<string, StartingPoint>> {
  const points = new Map<string, StartingPoint>();
  const open = new Map<Subject, { readonly undone?: Undone; readonly isAllClaudes: boolean }>();
  for (const subject of subjects) {
    const { file, text, memory, edits } = subject;
    const undone = edits && undo(text, edits.calls);
    const isAsKnown = memory !== undefined && lastSeen(memory) === undone?.text;
    const isAllClaudes = !edits || !undone || isAsKnown || (await mayHoldOtherWork(ctx, file, edits.agent, memory?.at));
    if (undone?.isCertain && (!isAllClaudes || undone.text === "")) points.set(file, at(undone.text, memory));
    else open.set(subject, { undone, isAllClaudes });
  }
  const known = await lastKnown(ctx, [...open.keys()]);
  for (const [{ file, text, memory, edits }, { undone, isAllClaudes }] of open) {
    const last = known.get(file);
    const holds = last && (isAllClaudes || leadTo(lastSeen(last), edits?.calls ?? [], text));
    points.set(file, holds ? last : at(undone?.text ?? "", memory));
  }
  return points;
}
