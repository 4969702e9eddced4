import { describeError } from "@hooks/core/runtime";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Json, Setup } from "../model.ts";
import { asObject, isObject } from "../sources/json.ts";
import type { Call, Reply } from "./call.ts";
import { LONGEST_TIMER_MS } from "./timeouts.ts";

/** A session's MCP servers, each started when a hook first needs it. */
export class McpConnections {
  readonly #clients = new Map<string, Promise<Client>>();
  readonly #setup: Setup;
  readonly #signal: AbortSignal | undefined;

  constructor(setup: Setup, signal: AbortSignal | undefined) {
    this.#setup = setup;
    this.#signal = signal;
  }

  async #connect(name: string): Promise<Client> {
    const server = this.#setup.mcpServers.get(name);
    if (!server) throw new Error(`no MCP server named ${name} is configured`);
    const { connect } = await import("./mcp-connection.ts");
    return connect(server, this.#setup, this.#signal).catch((error: unknown): never => {
      throw new Error(`the MCP server ${name} did not connect: ${describeError(error)}`);
    });
  }

  get(name: string): Promise<Client> {
    const client = this.#clients.get(name) ?? this.#connect(name);
    this.#clients.set(name, client);
    return client;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#clients.values()].map(async (client) => (await client).close()));
    this.#clients.clear();
  }
}

/** Every `${path}` becomes text: an object as JSON, and a missing field as nothing. */
export function fillInput(value: unknown, payload: Json): unknown {
  if (Array.isArray(value)) return value.map((item) => fillInput(item, payload));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillInput(item, payload)]));
  if (typeof value !== "string") return value;
  return value.replace(/\$\{([A-Za-z_][\w.]*)\}/g, (_placeholder: string, path: string): string => {
    const step = (outer: unknown, key: string): unknown => (typeof outer === "object" ? Object(outer)[key] : undefined);
    const field = path.split(".").reduce(step, payload) ?? "";
    return typeof field === "object" ? JSON.stringify(field) : String(field);
  });
}

export async function runMcpTool({ hook, payload, signal }: Call<"mcp_tool">, client: Client): Promise<Reply> {
  const request = { name: hook.tool, arguments: asObject(fillInput(hook.input, payload)) };
  const { content, isError } = await client.callTool(request, undefined, { signal, timeout: LONGEST_TIMER_MS });
  const blocks = [content].flat().filter(isObject);
  const stdout = blocks.map(({ type, text }) => (type === "text" ? text : `[${type}]`)).join("\n");
  if (isError) throw new Error(`the tool returned an error: ${stdout}`);
  return { stdout, stderr: "" };
}
