import type { EventName, Hook, HookType } from "@hooks/protocol";
import type { Json, Setup, Source } from "../model.ts";

/** One hook about to run for one payload. */
export interface Call<Type extends HookType = HookType> {
  readonly hook: Extract<Hook, { type: Type }>;
  readonly source: Source;
  readonly event: EventName;
  readonly payload: Json;
  readonly setup: Setup;
  /** Aborted when the hook's time is up. */
  readonly signal: AbortSignal;
}

/** What came back, in a command's terms. A transport that gets nothing back throws. */
export interface Reply {
  readonly stdout: string;
  readonly stderr: string;
  /** Only commands have one. */
  readonly exitCode?: number;
  /** What a command wrote to `CLAUDE_ENV_FILE`. */
  readonly envScript?: string;
}

/** The bytes that are taken from one stream or response, so that a runaway hook cannot use up the memory. */
const OUTPUT_LIMIT: number = 32 * 1024 * 1024;

/** A stream that `enough` ends counts as complete. */
export async function readLimited(stream: AsyncIterable<Uint8Array>, enough?: AbortSignal): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > OUTPUT_LIMIT) throw new Error(`it sent more than ${OUTPUT_LIMIT / 1024 / 1024} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    if (!enough?.aborted) throw error;
  }
  return Buffer.concat(chunks).toString();
}
