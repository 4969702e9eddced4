import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { cacheDirectory, writePrivateFile } from "@hooks/core";

// V8 checks only the length of the source and crashes on damaged bytes, and a checksum would cost more than the cache
// saves. So a cache file holds the source and then its entry twice, and all of it is compared byte for byte.

export interface Cache {
  /** One byte for each module, which is set if the module had run when `code` was made. */
  readonly modules: Buffer;
  readonly code: Buffer;
  readonly writtenAt: number;
}

/** A file's bytes, with room after them for a cache that is larger. */
export interface Source {
  readonly room: Buffer;
  readonly size: number;
}

export const MOST_MODULES = 1024;

const scratch = Buffer.allocUnsafeSlow(65_536);

export function cacheFileFor(identity: string): string | undefined {
  const directory = cacheDirectory(process.env);
  let hash = 0x811c9dc5;
  for (let index = 0; index < identity.length; index++) hash = Math.imul(hash ^ identity.charCodeAt(index), 0x1000193);
  return directory && `${directory}/code/${(hash >>> 0).toString(36)}-${process.version}-${process.arch}`;
}

/** Compares through a small buffer, because touching fresh memory costs more than reading. */
function continuesWith(descriptor: number, expected: Buffer): boolean {
  for (let offset = 0; offset < expected.length; offset += scratch.length) {
    const length = Math.min(scratch.length, expected.length - offset);
    const complete = readSync(descriptor, scratch, 0, length, null) === length;
    if (!complete || scratch.compare(expected, offset, offset + length, 0, length) !== 0) return false;
  }
  return true;
}

export function readSource(file: string): Source {
  const descriptor = openSync(file, "r");
  const { size } = fstatSync(descriptor);
  const room = Buffer.allocUnsafeSlow(size * 2);
  const length = readSync(descriptor, room, 0, size, null);
  closeSync(descriptor);
  return { room, size: length };
}

/** If the cache is for this source, its entry overwrites the source, whose memory has been touched already. */
export function readCache(file: string, { room, size: sourceSize }: Source): Cache | undefined {
  try {
    const descriptor = openSync(file, "r");
    const { size, uid, mode, mtimeMs } = fstatSync(descriptor);
    // These bytes will run, so nobody else may have been able to write them.
    const isPrivate = !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0);
    const length = Math.max(MOST_MODULES + 1, (size - sourceSize) >> 1);
    const entry = length <= room.length ? room.subarray(0, length) : Buffer.allocUnsafeSlow(length);
    const intact =
      continuesWith(descriptor, room.subarray(0, sourceSize)) &&
      readSync(descriptor, entry, 0, entry.length, null) === entry.length &&
      continuesWith(descriptor, entry);
    closeSync(descriptor);
    if (!isPrivate || !intact) return undefined;
    return { modules: entry.subarray(0, MOST_MODULES), code: entry.subarray(MOST_MODULES), writtenAt: mtimeMs };
  } catch {
    return undefined;
  }
}

export function writeCache(file: string, source: string, modules: Uint8Array, code: Buffer): void {
  try {
    writePrivateFile(file, Buffer.concat([Buffer.from(source), modules, code, modules, code]));
  } catch {
    // A read-only or full home only makes the next start slower.
  }
}
