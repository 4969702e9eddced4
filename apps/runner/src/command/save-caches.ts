import { Script } from "node:vm";
import { writePrivateFile } from "@hooks/core";
import { type Cache, type CachedScript, MOST_MODULES, RARE } from "../boot/code-cache.ts";
import type { Launch } from "./launch.ts";

const YOUNG_FOR_MS = 10 * 60_000;
const WORTHWHILE_BYTES = 512;

/** Only making a new cache shows whether more functions ran. That costs a millisecond, so a settled one seldom looks. */
function isDue({ writtenAt }: Cache): boolean {
  return Math.random() < (Date.now() - writtenAt < YOUNG_FOR_MS ? 0.1 : 0.01);
}

function writeCache(file: string, identity: string, modules: Uint8Array, code: Buffer): void {
  try {
    const entry = [Buffer.from(identity, "latin1"), modules, code];
    writePrivateFile(file, Buffer.concat([...entry, ...entry]));
  } catch {
    // A read-only or full home only makes the next start slower.
  }
}

/** Adds what this run compiled. A rare run's code is kept out of the cache that everyday runs use. */
function learn({ script, source, identity, file, cache, hasEveryday, modules }: CachedScript, isRare: boolean): void {
  if (!file || (isRare && cache && hasEveryday)) return;
  if (!isRare && cache && !hasEveryday) {
    // This script holds a rare run's code. Under another name, V8 compiles it afresh.
    writeCache(file, identity, new Uint8Array(MOST_MODULES), new Script(source).createCachedData());
    return;
  }
  const ranMoreModules = cache?.modules.compare(modules) !== 0;
  if (cache && !ranMoreModules && !isDue(cache)) return;
  const code = script.createCachedData();
  if (ranMoreModules || code.length > (cache?.code.length ?? 0) + WORTHWHILE_BYTES)
    writeCache(isRare && !hasEveryday ? file + RARE : file, identity, modules, code);
}

/** Stores what V8 has compiled so far, for the next start. */
export function saveCaches({ args, scripts }: Launch, answered: boolean): void {
  // Most tool calls pass in silence, with no program run. Other events are too varied to have a usual run.
  const isRare = args[0] === "PreToolUse" && (answered || scripts.length > 1);
  for (const [index, script] of scripts.entries()) learn(script, isRare && index === 0);
}
