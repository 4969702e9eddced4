import type * as Streams from "node:stream";
import { writeAll } from "./descriptors.ts";

function defineOnFirstUse(name: "stdin" | "stderr", create: () => object): void {
  let stream: object | undefined;
  Object.defineProperty(process, name, { configurable: true, get: (): object => (stream ??= create()) });
}

/** Node takes milliseconds to open its own streams, and execa touches all of them when it loads. */
export function usePlainStreams(load: (id: string) => unknown): void {
  const streams = (): typeof Streams => load("node:stream") as typeof Streams;
  // The event has been read to its end.
  defineOnFirstUse("stdin", () => {
    const stdin = new (streams().Readable)({ read: (): void => void stdin.push(null) });
    return Object.assign(stdin, { fd: 0 });
  });
  defineOnFirstUse("stderr", () => {
    const write = (chunk: Buffer, _encoding: unknown, done: () => void): void => {
      writeAll(2, chunk);
      done();
    };
    return Object.assign(new (streams().Writable)({ write }), { fd: 2 });
  });
}
