import { Worker } from "node:worker_threads";
import type { Payload } from "@hooks/core/runtime";
import type { EventName } from "@hooks/protocol/facts";
import type { ServerReply } from "../server-reply.ts";
import type { Entries, FromThread, ToThread } from "./messages.ts";

/** Seconds for the config to load. */
const LOAD_TIMEOUT = 10;

type OnSpin = (failure: string, input: Payload) => unknown;

interface Call {
  readonly seconds: number;
  finish(reply: ServerReply): void;
}

export function failedReply(why: string): ServerReply {
  return { text: `hooks: ${why}`, failed: true };
}

/** One thread that runs handlers, as the server sees it. */
export class Lane {
  /** Rejects if the config cannot be loaded. */
  readonly entries: Promise<Entries>;
  readonly ended: Promise<void>;
  readonly #worker: Worker;
  readonly #onSpin: OnSpin;
  readonly #calls = new Map<number, Call>();
  #lastId = 0;
  #retired = false;
  #failure: string | undefined;

  constructor(script: string, onSpin: OnSpin) {
    this.#onSpin = onSpin;
    const worker = new Worker(script, { execArgv: [], stdout: true });
    this.#worker = worker;
    worker.on("error", (error: Error) => this.#fail(`the runner failed: ${error.message}`));
    this.ended = new Promise((resolve) => worker.once("exit", () => resolve(this.#fail("the runner stopped"))));
    const loading = setTimeout(
      () => onSpin(`the config did not load within ${LOAD_TIMEOUT} s`, {}),
      LOAD_TIMEOUT * 1000,
    );
    this.entries = new Promise<Entries>((resolve, reject) => {
      void this.ended.then(() => reject(new Error(this.#failure)));
      worker.on("message", (message: FromThread): void => {
        if (message.kind === "reply") this.#calls.get(message.id)?.finish(message.reply);
        else if (message.kind === "ready") resolve(message.entries);
        else this.#fail(message.failure);
      });
    }).finally(() => clearTimeout(loading));
    // No event may be waiting for it yet.
    this.entries.catch(() => undefined);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  #send(message: ToThread): void {
    this.#worker.postMessage(message);
  }

  #fail(failure: string): void {
    this.#failure ??= failure;
    for (const call of this.#calls.values()) call.finish(failedReply(this.#failure));
  }

  /** The thread enforces every deadline itself, so it is stuck if it has not answered within `seconds`. */
  ask(event: EventName, input: Payload, seconds: number, cancelled: AbortSignal): Promise<ServerReply> {
    if (this.#failure) return Promise.resolve(failedReply(this.#failure));
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      const finish = (reply: ServerReply): void => {
        clearTimeout(watchdog);
        this.#calls.delete(id);
        if (this.#retired) this.retire();
        resolve(reply);
      };
      const watchdog = setTimeout(() => {
        const failure = `a handler kept the runner busy for ${seconds} s`;
        // An event with more time may be doing synchronous work that it is entitled to.
        if ([...this.#calls.values()].some((other) => other.seconds > seconds)) finish(failedReply(failure));
        // The server's end is then the answer. An earlier one would let the next event reach a server that is dying.
        else this.#onSpin(failure, input);
      }, seconds * 1000);
      cancelled.addEventListener("abort", () => {
        if (this.#calls.size === 1 && this.#calls.has(id)) this.#send({ kind: "end-programs" });
      });
      this.#calls.set(id, { seconds, finish });
      this.#send({ kind: "event", id, event, input });
    });
  }

  /** Ends the thread once it has answered what it was asked. */
  retire(): void {
    this.#retired = true;
    if (this.#calls.size === 0) this.end();
  }

  /** Ends the thread, and the programs that it runs. */
  end(): void {
    this.#send({ kind: "exit" });
  }
}
