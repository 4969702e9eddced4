import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Script } from "node:vm";
import { cacheDirectory } from "@hooks/core";

// V8 checks only the length of the source and crashes on damaged bytes, and a checksum would cost more than the cache
// saves. So an entry starts with its source's identity, and a cache file holds its entry twice, to be compared.

export interface Cache {
  /** One byte for each module, which is set if the module had run when `code` was made. */
  readonly modules: Buffer;
  readonly code: Buffer;
  readonly writtenAt: number;
}

/** A cache holds the functions that have run, and every byte of it is paid on every start. */
export interface CachedScript {
  readonly script: Script;
  readonly source: string;
  readonly identity: string;
  /** Undefined without a home directory. */
  readonly file: string | undefined;
  /** Undefined where V8 had to compile. */
  readonly cache: Cache | undefined;
  /** Whether `file` is for this source. Otherwise `cache` is a rare run's. */
  readonly hasEveryday: boolean;
  /** For the bundle to mark the modules that run. */
  readonly modules: Uint8Array;
}

export const MOST_MODULES = 1024;
export const RARE = "-rare";
/** `sync` ends a compiled file with a digest of it. */
const DIGEST_LENGTH = 32;
const SCRATCH_BYTES = 65_536;

function cacheFileFor(name: string): string | undefined {
  const directory = cacheDirectory(process.env);
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x1000193);
  return directory && `${directory}/code/${(hash >>> 0).toString(36)}-${process.version}-${process.arch}`;
}

/** Compares through `scratch`, a part at a time. */
function continuesWith(descriptor: number, expected: Buffer, scratch: Buffer): boolean {
  for (let offset = 0; offset < expected.length; offset += scratch.length) {
    const length = Math.min(scratch.length, expected.length - offset);
    const complete = readSync(descriptor, scratch, 0, length, null) === length;
    if (!complete || scratch.compare(expected, offset, offset + length, 0, length) !== 0) return false;
  }
  return true;
}

function readCache(file: string, identity: string, room: Buffer): Cache | undefined {
  try {
    const descriptor = openSync(file, "r");
    const { size, uid, mode, mtimeMs } = fstatSync(descriptor);
    // These bytes will run, so nobody else may have been able to write them.
    const isPrivate = !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0);
    const [start, end] = [identity.length + MOST_MODULES, size >> 1];
    const bytes = end + SCRATCH_BYTES <= room.length ? room : Buffer.allocUnsafeSlow(end + SCRATCH_BYTES);
    const entry = bytes.subarray(0, end);
    const isIntact =
      readSync(descriptor, entry, 0, end, null) === end &&
      entry.toString("latin1", 0, identity.length) === identity &&
      continuesWith(descriptor, entry, bytes.subarray(end, end + SCRATCH_BYTES));
    closeSync(descriptor);
    if (!isPrivate || !isIntact || end <= start) return undefined;
    return { modules: entry.subarray(identity.length, start), code: entry.subarray(start), writtenAt: mtimeMs };
  } catch {
    return undefined;
  }
}

/** Runs of one `kind` share a cache. */
export function compileCached(filename: string, kind: string): CachedScript {
  const descriptor = openSync(filename, "r");
  const { size, ctimeMs } = fstatSync(descriptor);
  // The cache is read over the source, because touching fresh memory costs more than reading.
  const room = Buffer.allocUnsafeSlow(size * 2);
  // A compiled file is ASCII, which needs no decoding.
  const source = room.toString("latin1", 0, readSync(descriptor, room, 0, size, null));
  closeSync(descriptor);
  // The time tells of an edit by hand, and the digest of a sync within one tick of a coarse clock.
  const identity = `${Math.floor(ctimeMs)} ${source.slice(-DIGEST_LENGTH)}`;
  const file = cacheFileFor(filename + kind);
  const everyday = file ? readCache(file, identity, room) : undefined;
  const found = everyday ?? (file ? readCache(file + RARE, identity, room) : undefined);
  const script = new Script(source, { filename, cachedData: found?.code });
  const cache = script.cachedDataRejected ? undefined : found;
  const modules = new Uint8Array(MOST_MODULES);
  if (cache) modules.set(cache.modules);
  return { script, source, identity, file, cache, hasEveryday: everyday !== undefined, modules };
}
