import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { McpServer, Setup } from "../model.ts";
import { asObject, asTexts } from "../sources/json.ts";
import { fillOptions, pathVariables } from "./command-line.ts";

const STARTUP_TIMEOUT_MS = 30_000;

async function transportFor({ config, plugin }: McpServer, setup: Setup): Promise<Transport> {
  const paths = pathVariables(setup, plugin);
  const known = { ...setup.env, ...(plugin && paths) };
  const fill = (value: unknown): string =>
    fillOptions(String(value), plugin).replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (reference: string, name: string, fallback?: string): string => known[name] ?? fallback ?? reference,
    );
  const filled = (record: unknown): Record<string, string> =>
    Object.fromEntries(Object.entries(asObject(record)).map(([name, value]) => [name, fill(value)]));

  if (config.command) {
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    return new StdioClientTransport({
      command: fill(config.command),
      args: asTexts(config.args).map(fill),
      env: { ...(setup.env as Record<string, string>), ...paths, ...filled(config.env) },
      cwd: setup.directory,
      stderr: "ignore",
    });
  }
  const Remote =
    config.type === "sse"
      ? (await import("@modelcontextprotocol/sdk/client/sse.js")).SSEClientTransport
      : (await import("@modelcontextprotocol/sdk/client/streamableHttp.js")).StreamableHTTPClientTransport;
  return new Remote(new URL(fill(config.url)), { requestInit: { headers: filled(config.headers) } });
}

export async function connect(server: McpServer, setup: Setup, signal: AbortSignal | undefined): Promise<Client> {
  const client = new Client({ name: "hooks-engine", version: "1" });
  await client.connect(await transportFor(server, setup), { timeout: STARTUP_TIMEOUT_MS, signal });
  return client;
}
