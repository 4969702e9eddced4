import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, writePrivateFile } from "@hooks/core";

// V8 checks only the length of the source and crashes on damaged bytes, and a checksum would cost more than the cache
// saves. So a cache file holds the source and then the compiled code twice, and all of it is compared byte for byte.

const scratch = Buffer.allocUnsafeSlow(65_536);

/** Each runner, file and event has a cache of its own, holding the functions that the event really called. */
export function cacheFileFor(identity: string): string | undefined {
  const directory = cacheDirectory(process.env);
  let hash = 0x811c9dc5;
  for (let index = 0; index < identity.length; index++) hash = Math.imul(hash ^ identity.charCodeAt(index), 0x1000193);
  return directory && join(directory, "code", `${(hash >>> 0).toString(36)}-${process.version}-${process.arch}`);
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

export function readCache(file: string, source: Buffer): Buffer | undefined {
  try {
    const descriptor = openSync(file, "r");
    const { size, uid, mode } = fstatSync(descriptor);
    // These bytes will run, so nobody else may have been able to write them.
    const isPrivate = !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0);
    const code = Buffer.allocUnsafeSlow(Math.max(1, (size - source.length) >> 1));
    const intact =
      continuesWith(descriptor, source) &&
      readSync(descriptor, code, 0, code.length, null) === code.length &&
      continuesWith(descriptor, code);
    closeSync(descriptor);
    return isPrivate && intact ? code : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(file: string, source: Buffer, code: Buffer): void {
  try {
    writePrivateFile(file, Buffer.concat([source, code, code]));
  } catch {
    // A read-only or full home only makes the next start slower.
  }
}
