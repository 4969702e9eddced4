import { Script } from "node:vm";
import { type Cache, cacheFileFor, MOST_MODULES, readCache, readSource, writeCache } from "./code-cache.ts";

/** A cache holds the functions that have run, and every byte of it is paid on every start. */
export interface CachedScript {
  readonly script: Script;
  /** For the bundle to mark the modules that run. */
  readonly modules: Uint8Array;
  /** Adds what this run compiled. A rare run's code is kept out of the cache that everyday runs use. */
  learn(isRare: boolean): void;
}

const YOUNG_FOR_MS = 10 * 60_000;
const WORTHWHILE_BYTES = 512;

/** Only making a new cache shows whether more functions ran. That costs a millisecond, so a settled one seldom looks. */
function isDue({ writtenAt }: Cache): boolean {
  return Math.random() < (Date.now() - writtenAt < YOUNG_FOR_MS ? 0.1 : 0.01);
}

/** Runs of one `kind` share a cache. */
export function compileCached(filename: string, kind: string): CachedScript {
  const bytes = readSource(filename);
  const source = bytes.room.toString("utf8", 0, bytes.size);
  const file = cacheFileFor(filename + kind);
  const everyday = file ? readCache(file, bytes) : undefined;
  const found = everyday ?? (file ? readCache(`${file}-rare`, bytes) : undefined);
  const script = new Script(source, { filename, cachedData: found?.code });
  const cache = script.cachedDataRejected ? undefined : found;
  const modules = new Uint8Array(cache?.modules ?? new Uint8Array(MOST_MODULES));
  const learn = (isRare: boolean): void => {
    if (!file || (isRare && cache && everyday)) return;
    if (!isRare && cache && !everyday) {
      // This script holds a rare run's code. Under another name, V8 compiles it afresh.
      writeCache(file, source, new Uint8Array(MOST_MODULES), new Script(source).createCachedData());
      return;
    }
    const ranMoreModules = !cache?.modules.equals(modules);
    if (cache && !ranMoreModules && !isDue(cache)) return;
    const code = script.createCachedData();
    if (ranMoreModules || code.length > (cache?.code.length ?? 0) + WORTHWHILE_BYTES)
      writeCache(isRare && !everyday ? `${file}-rare` : file, source, modules, code);
  };
  return { script, modules, learn };
}
