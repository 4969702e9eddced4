// An MCP server whose `hook` tool does what its arguments say, and whose `question` tool elicits an answer.
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "scripted", version: "1" }, { capabilities: { tools: {} } });
const result = (text, isError) => ({ content: [{ type: "text", text }], isError });

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: ["hook", "question"].map((name) => ({ name, inputSchema: { type: "object" } })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  if (params.name === "question") {
    const { action } = await server.elicitInput({
      message: "Go?",
      requestedSchema: { type: "object", properties: {} },
    });
    return result(`action=${action}`);
  }
  const { id, text = "", isError, hang, seen } = params.arguments;
  appendFileSync(`${process.env.HOME}/ran`, `${id}${seen ? ` ${JSON.stringify(seen)}` : ""}\n`);
  if (hang) await setTimeout(60_000, undefined, { ref: false });
  return result(text, isError);
});
await server.connect(new StdioServerTransport());
