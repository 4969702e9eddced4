import { Transform, type TransformCallback } from "node:stream";
import { setFlagsFromString } from "node:v8";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { RESIDENT_SERVER, RESIDENT_TOOL } from "../layout.ts";
import { MOST_BYTES, PayloadLimitError } from "../payload-limits.ts";
import { Lanes } from "./lanes.ts";
import type { Host } from "./messages.ts";

/** A message holds its event as JSON inside JSON, which can double the size. */
const LONGEST_MESSAGE = 2 * MOST_BYTES;

/** The SDK copies all that it holds of a message with each further chunk, which is quadratic for a large one. */
function inWholeLines(onTooLong: () => void): Transform {
  let held: Buffer[] = [];
  let length = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
      length += chunk.length;
      if (length > LONGEST_MESSAGE) {
        onTooLong();
        return;
      }
      held.push(chunk);
      if (chunk.includes("\n")) {
        this.push(Buffer.concat(held));
        held = [];
        length = 0;
      }
      done();
    },
  });
}

/** Serves one session over stdio. This thread runs no handler, so it can always end one that spins. */
export async function main({ directory }: Host): Promise<void> {
  // A session's events are small and far apart, and the optimising compiler would hold 12 MB. These flags are not on
  // the command line, where one that a later V8 drops would keep Node from starting.
  setFlagsFromString("--optimize-for-size --no-opt");
  const lanes = new Lanes(directory);
  const server = new Server({ name: RESIDENT_SERVER, version: "1" }, { capabilities: { tools: {} } });
  // The client calls a hook's tool whether or not it is listed, and the model sees only what is.
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    if (params.name !== RESIDENT_TOOL) throw new McpError(ErrorCode.InvalidParams, `there is no tool ${params.name}`);
    const { text, failed } = await lanes.answer(params.arguments ?? {}, signal);
    return { content: [{ type: "text", text }], isError: failed };
  });

  const exit = (): void => void lanes.exit();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exit);
  process.stdout.on("error", exit);
  // A message that is not read has no id to answer, so only the server's end tells the client that it failed.
  const refuse = (): void => void lanes.giveUp(new PayloadLimitError().message, {});
  const input = process.stdin.on("close", exit).on("end", exit).pipe(inWholeLines(refuse));
  // Past its default of 10 MB the SDK stops listening.
  await server.connect(new StdioServerTransport(input, process.stdout, { maxBufferSize: Infinity }));
}
