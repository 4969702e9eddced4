import { readSync, writeSync } from "node:fs";
import { MOST_BYTES } from "../payload-limits.ts";

// Plain descriptors, because setting up Node's streams costs a fifth of a whole start.

/** Taken before handlers load, since theirs is redirected. */
const write = writeSync;

function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Undefined for more than `MOST_BYTES`. */
export function readStdin(): string | undefined {
  let buffer = Buffer.allocUnsafeSlow(65_536);
  let length = 0;
  let tooLarge = false;
  for (;;) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], length * 2);
    const count = whenReady(() => readSync(0, buffer, length, buffer.length - length, null));
    if (count === 0) break;
    length += count;
    // The rest is read and dropped, or the client's write would fail.
    if (length > MOST_BYTES) {
      tooLarge = true;
      length = 0;
    }
  }
  if (tooLarge) return undefined;
  const text = buffer.toString("utf8", 0, length);
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}

export function writeAll(descriptor: 1 | 2, content: string | Buffer): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let offset = 0; offset < bytes.length; ) offset += whenReady(() => write(descriptor, bytes, offset));
}
