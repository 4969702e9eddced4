import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SessionState, writePrivateFile } from "@hooks/core";
import { envFileLine, loaderScript } from "./scripts.ts";

const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");
const loaderOf = (store: SessionState): string => join(store.directory, "load.sh");
/** It mirrors the paths of the .envrc files, so that the shell finds a snapshot without starting a program. */
export const treeOf = (store: SessionState): string => join(store.directory, "tree");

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
