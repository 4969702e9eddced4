import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { type SessionState, writePrivateFile } from "@hooks/core";
import { hasChanged, type Snapshot } from "@hooks/direnv/snapshot";
import { envFileLine, loaderScript, snapshotScript } from "./scripts.ts";

const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");
const loaderOf = (store: SessionState): string => join(store.directory, "load.sh");
/** It mirrors the paths of the .envrc files, so that the shell finds a snapshot without starting a program. */
const treeOf = (store: SessionState): string => join(store.directory, "tree");

export function hasLoader(store: SessionState): boolean {
  return existsSync(loaderOf(store));
}

/** Other hooks' lines stay, and ours is added once however often the event fires. */
export function installLoader(store: SessionState, direnv: string, envFile: string): void {
  const script = loaderScript(direnv, treeOf(store));
  if (textOf(loaderOf(store)) !== script) writePrivateFile(loaderOf(store), script);
  const line = envFileLine(loaderOf(store));
  const text = textOf(envFile);
  if (text.includes(line)) return;
  mkdirSync(dirname(envFile), { recursive: true });
  appendFileSync(envFile, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
}

/** Hands a snapshot to the loader, once: the shell may since have saved one that suits it better. */
export function publishSnapshot(store: SessionState, envrc: string, snapshot: Snapshot): void {
  const key = `published ${envrc}`;
  const version = JSON.stringify([snapshot.watches, snapshot.problem, snapshot.before]);
  if (store.get(key) === version) return;
  const base = join(treeOf(store), relative(parse(envrc).root, envrc));
  if (snapshot.problem?.kind === "timedOut") writePrivateFile(`${base}.stalled`, "");
  else {
    // A file dated in the future would make every snapshot look old.
    const watches = snapshot.watches.filter(({ modified }) => (modified ?? 0) <= Date.now());
    writePrivateFile(`${base}.watches`, watches.map(({ path }) => `${path}\n`).join(""));
    writePrivateFile(`${base}.sh`, snapshotScript(snapshot));
    // A file saved just before this write would look older than the snapshot that lacks it.
    if (watches.some(hasChanged)) rmSync(`${base}.sh`, { force: true });
    rmSync(`${base}.stalled`, { force: true });
  }
  store.set(key, version);
}
