import { dirname } from "node:path";
import type { ExecResult } from "@hooks/core";
import { type DirenvContext, snapshotState } from "./locate.ts";
import { type Problem, problemOf } from "./problems.ts";
import { decodeWatches, hasChanged, type Watch, watchNow } from "./watches.ts";

export { hasChanged, type Problem };

/** Null stands for a variable that is not set. */
export type Variables = Readonly<Record<string, string | null>>;

const FORMAT = 1;

/** What direnv made of one .envrc. */
export interface Snapshot {
  readonly format: typeof FORMAT;
  /** The variables that `changes` was worked out from. */
  readonly before: Variables;
  readonly changes: Variables;
  readonly watches: readonly Watch[];
  readonly problem?: Problem;
}

export interface SnapshotRequest {
  readonly direnv: string;
  /** Without one, the snapshot unloads what the session was launched with. */
  readonly envrc: string | undefined;
  /** In seconds. */
  readonly timeout: number;
}

/** The output is a difference from the DIRENV_* that it inherits, and is valid also when direnv fails. */
async function runExport(
  ctx: DirenvContext,
  { direnv, envrc, timeout }: SnapshotRequest,
): Promise<{ result: ExecResult; changes: Variables }> {
  const cwd = envrc ? dirname(envrc) : "/";
  const result = await ctx.exec(direnv, ["export", "json"], { cwd, env: { PWD: cwd }, timeout });
  return { result, changes: result.exitCode === undefined ? {} : JSON.parse(result.stdout || "{}") };
}

async function takeSnapshot(ctx: DirenvContext, request: SnapshotRequest): Promise<Snapshot> {
  const { envrc, timeout } = request;
  const ownWatch = envrc ? [watchNow(envrc)] : [];
  const { result, changes } = await runExport(ctx, request);
  const finish = (final: Variables, watches: Watch[], problem?: Problem): Snapshot => {
    const names = ["PATH", "DIRENV_DIFF", ...Object.keys(final)];
    const before = Object.fromEntries(names.map((name) => [name, ctx.env[name] ?? null]));
    return { format: FORMAT, before, changes: final, watches, problem };
  };
  if (!envrc) return finish(changes, []);
  if (result.timedOut) {
    const unloaded = ctx.env.DIRENV_DIFF ? (await runExport(ctx, { ...request, envrc: undefined })).changes : {};
    return finish(unloaded, ownWatch, { kind: "timedOut", seconds: timeout });
  }
  // Without an exit code the caller's deadline has struck, which says nothing about this .envrc.
  if (result.exitCode === undefined) throw new Error(`direnv did not finish: ${result.failure}`);
  const { DIRENV_WATCHES: encoded } = { ...ctx.env, ...changes };
  const values = Object.values(changes).filter((value) => value !== null);
  return finish(changes, encoded ? decodeWatches(encoded) : ownWatch, problemOf(result, envrc, values));
}

function isCurrent(snapshot: Snapshot, ctx: DirenvContext, timeout: number): boolean {
  const { format, before, watches, problem } = snapshot;
  if (format !== FORMAT || (problem?.kind === "timedOut" && problem.seconds < timeout)) return false;
  return (
    Object.entries(before).every(([name, value]) => (ctx.env[name] ?? null) === value) && !watches.some(hasChanged)
  );
}

/** The session's snapshot of an .envrc. While that is current, no process is started. */
export function snapshotOf(ctx: DirenvContext, request: SnapshotRequest): Promise<Snapshot> {
  const key = request.envrc ?? "none";
  return ctx.shared(`@hooks/direnv ${key}`, async () => {
    const state = snapshotState(ctx);
    const saved = state.get<Snapshot>(key);
    if (saved && isCurrent(saved, ctx, request.timeout)) return saved;
    const snapshot = await takeSnapshot(ctx, request);
    state.set(key, snapshot);
    return snapshot;
  });
}
