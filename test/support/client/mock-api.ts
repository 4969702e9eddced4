import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type Block = string | { readonly tool: string; readonly input: object };
/** One assistant reply, or an API error. */
export type Turn = Block | readonly Block[] | { readonly status: number; readonly error: object };

export interface ContentBlock {
  readonly type: string;
  readonly text?: string;
  readonly tool_use_id?: string;
  readonly is_error?: boolean;
  readonly content?: string | readonly ContentBlock[];
}

export interface ApiRequest {
  readonly headers: IncomingHttpHeaders;
  readonly body: {
    readonly model: string;
    readonly stream?: boolean;
    readonly tools?: readonly { readonly name: string }[];
    readonly messages: readonly { readonly role: string; readonly content: string | readonly ContentBlock[] }[];
  };
  /** `performance.now()` values. */
  readonly receivedAt: number;
  repliedAt?: number;
}

type Responder = (request: ApiRequest) => Turn | undefined | Promise<Turn | undefined>;

export interface Script {
  /** Each request that offers tools takes the next of these. Any other request gets "done". */
  readonly turns?: readonly (Turn | Responder)[];
  /** Sees every request first, such as those of subagents and prompt hooks. */
  readonly respond?: Responder;
  readonly usage?: Readonly<Record<string, number>>;
}

export interface MockApi {
  readonly port: number;
  readonly url: string;
  readonly requests: readonly ApiRequest[];
  close(): void;
}

type ReplyBlock = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: object };

interface Message {
  readonly content: ReplyBlock[];
  readonly stop_reason: string;
  readonly usage: object;
  readonly [field: string]: unknown;
}

function toMessage(turn: Block | readonly Block[], model: string, serial: string, usage: object): Message {
  const content = [turn]
    .flat()
    .map(
      (block, index): ReplyBlock =>
        typeof block === "string"
          ? { type: "text", text: block }
          : { type: "tool_use", id: `toolu_mock_${serial}_${index}`, name: block.tool, input: block.input },
    );
  const stop_reason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  return {
    id: `msg_mock_${serial}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason,
    stop_sequence: null,
    usage,
  };
}

function toEventStream(message: Message): string {
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...message.content.flatMap((block, index) => {
      const [content_block, delta] =
        block.type === "text"
          ? [
              { ...block, text: "" },
              { type: "text_delta", text: block.text },
            ]
          : [
              { ...block, input: {} },
              { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
            ];
      return [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** A scripted Messages API on loopback. */
export async function startMockApi({
  turns = [],
  respond,
  usage = { input_tokens: 100, output_tokens: 10 },
}: Script): Promise<MockApi> {
  const script = [...turns];
  const requests: ApiRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const receivedAt = performance.now();
    const send = (status: number, value: unknown): unknown =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const path = incoming.url?.split("?")[0];
    if (path === "/v1/messages/count_tokens") return send(200, { input_tokens: usage.input_tokens });
    const body = path === "/v1/messages" && (await json(incoming).catch(() => undefined));
    if (!body) return send(404, {});

    const request: ApiRequest = { headers: incoming.headers, body: body as ApiRequest["body"], receivedAt };
    const serial = requests.push(request);
    const next = (await respond?.(request)) ?? (request.body.tools?.length ? script.shift() : undefined);
    const turn = (typeof next === "function" ? await next(request) : next) ?? "done";
    request.repliedAt = performance.now();
    if (typeof turn === "object" && "status" in turn) return send(turn.status, { type: "error", error: turn.error });
    const message = toMessage(turn, request.body.model, `${port}_${serial}`, usage);
    if (!request.body.stream) return send(200, message);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(toEventStream(message));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, requests, close: (): void => server.close().closeAllConnections() };
}
