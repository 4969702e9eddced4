import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError, type Payload } from "@hooks/core/runtime";
import { isEventName } from "@hooks/protocol/facts";
import { residentFiles, runnerFiles } from "../layout.ts";
import { logRunnerFailure } from "../log/log-outcomes.ts";
import type { ServerReply } from "../server-reply.ts";
import { failedReply, Lane } from "./lane.ts";

type LaneName = "guarded" | "other";

/** Seconds by which the watchdog comes before the client's own timeout. */
const WATCHDOG_LEAD = 1;
const EXIT_WAIT_MS = 300;

/** Guarded events have a thread to themselves, so that no work for another event holds them up. */
export class Lanes {
  readonly #directory: string;
  readonly #current = new Map<LaneName, Lane>();
  readonly #alive = new Set<Lane>();
  #build = "";

  constructor(directory: string) {
    this.#directory = directory;
    this.#dropOutdated();
    this.#lane("guarded");
  }

  /** Both `hooks sync` and git replace files, which changes their directory. */
  #dropOutdated(): void {
    const build = [this.#directory, join(this.#directory, runnerFiles.handlers)]
      .map((path) => statSync(path, { throwIfNoEntry: false }))
      .map((stats) => `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`)
      .join();
    if (build === this.#build) return;
    this.#build = build;
    for (const lane of this.#current.values()) lane.retire();
    this.#current.clear();
  }

  #lane(name: LaneName): Lane {
    const running = this.#current.get(name);
    if (running && !running.hasFailed) return running;
    const lane = new Lane(join(this.#directory, residentFiles.entry), (failure, input) => this.giveUp(failure, input));
    this.#current.set(name, lane);
    this.#alive.add(lane);
    void lane.ended.then(() => this.#alive.delete(lane));
    return lane;
  }

  async answer(input: Payload, cancelled: AbortSignal): Promise<ServerReply> {
    const event = input.hook_event_name;
    if (!isEventName(event)) return failedReply("the call names no known event. Run `hooks sync`.");
    this.#dropOutdated();
    const build = this.#build;
    try {
      const entry = (await this.#lane("guarded").entries)[event];
      if (!entry) return { text: "{}", failed: false };
      const lane = this.#lane(entry.onFailure ? "guarded" : "other");
      await lane.entries;
      if (build === this.#build) return await lane.ask(event, input, entry.timeout - WATCHDOG_LEAD, cancelled);
    } catch (error) {
      if (build === this.#build) return failedReply(describeError(error));
    }
    // A sync came while the thread was starting.
    return this.answer(input, cancelled);
  }

  /** The client restarts a server that has ended, but never one that hangs. It hides the cause, so the log gets it. */
  async giveUp(failure: string, { hook_event_name, session_id, cwd, tool_name }: Payload): Promise<void> {
    const event = { hook_event_name, session_id, cwd, tool_name };
    await logRunnerFailure(`${failure}, so the resident server ended`, event, process.env);
    await this.exit();
  }

  /** Ends the process, and the programs that its handlers run. */
  async exit(): Promise<void> {
    const lanes = [...this.#alive];
    for (const lane of lanes) lane.end();
    await Promise.race([Promise.all(lanes.map(({ ended }) => ended)), sleep(EXIT_WAIT_MS)]);
    // A plain exit would wait for a thread that is blocked in a system call.
    if (this.#alive.size > 0) process.kill(process.pid, "SIGKILL");
    process.exit();
  }
}
