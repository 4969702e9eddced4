// Runs one set of files through the real client and then through the engine, and reports what each did.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Engine, loadSetup } from "@hooks/engine";
import { factsOf } from "@hooks/protocol";
import { payload } from "@hooks/testing";
import { expect, onTestFinished } from "vitest";
import { spawnIsolated } from "../../support/client/isolation.ts";
import { startMockApi } from "../../support/client/mock-api.ts";
import { clientEnv, runSession } from "../../support/client/session.ts";
import { writeFiles } from "../../support/environment.ts";
import { Project } from "../../support/project.ts";
import { MCP_SERVER } from "./hooks.ts";
import { scenes } from "./scenes.ts";

export const PROJECT = ".claude/settings.json";
export const USER = "../.claude/settings.json";
export const MANAGED = "../etc/claude-code/managed-settings.json";

const traced = (text) => [...new Set(text.match(/SAY_[a-z]+/g))].sort();
const scriptedReply = ({ body }) => /REPLY_([0-9a-f]+) \{/.exec(JSON.stringify(body.messages))?.[1];

async function startHttpHooks(record) {
  const server = createServer(async (request, response) => {
    const { body, status, hang } = JSON.parse(Buffer.from(request.url.slice(1), "hex").toString());
    record(`http ${(await json(request)).hook_event_name} ${request.headers["x-traced"] ?? ""}`.trim());
    if (!hang) response.writeHead(status, { location: "/" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

function modelHooks(record) {
  return (request) => {
    const hex = scriptedReply(request);
    if (!hex) return undefined;
    const reply = Buffer.from(hex, "hex").toString();
    const isAgent = request.body.tools?.some(({ name }) => name === "StructuredOutput");
    // A prompt hook's text can come back in the main conversation, inside the reason for a block.
    if (!isAgent && request.body.tools?.length) return undefined;
    record(isAgent ? "agent" : "prompt");
    return isAgent ? { tool: "StructuredOutput", input: JSON.parse(reply) } : reply;
  };
}

/**
 * `expected` is the result that both must give. They must also agree on which hooks ran and on what Claude was told.
 * `ran` pins the hooks that ran, and the last options are laid over the event's scene.
 */
export async function compare(
  event,
  expected,
  files,
  { ran, launchIn = ".", plugins = [], env = {}, skills, prepare, ...changes } = {},
) {
  const scene = { ...scenes[event], ...changes };
  const project = Project.create();
  const ranFile = join(project.home, "ran");
  const record = (id) => appendFileSync(ranFile, `${id}\n`);
  const takeRan = () => {
    const ids = existsSync(ranFile)
      ? readFileSync(ranFile, "utf8").replaceAll(project.home, "~").trim().split("\n")
      : [];
    rmSync(ranFile, { force: true });
    return (scene.repeats ? [...new Set(ids)] : ids).sort();
  };
  const port = await startHttpHooks(record);
  const needsMcp = JSON.stringify(files).includes("mcp_tool");
  const all = { ...(needsMcp && { ".mcp.json": { mcpServers: { scripted: MCP_SERVER } } }), ...scene.files, ...files };
  const textOf = (content) => (typeof content === "string" ? content : JSON.stringify(content));
  for (const [name, content] of Object.entries(all)) {
    writeFiles(project.directory, {
      [name]: textOf(content).replaceAll(":PORT", `:${port}`).replaceAll("<home>", project.home),
    });
  }
  await prepare?.(project);
  const directory = project.path(launchIn);
  const pluginDirectories = plugins.map((name) => project.path(name));
  const respond = modelHooks(record);

  const session = await runSession(
    { directory, env: { ...project.env, ...env } },
    {
      ...scene.session,
      ...scene.sessionIn?.(project),
      respond,
      ports: [port],
      args: [...(scene.session?.args ?? []), ...pluginDirectories.flatMap((path) => ["--plugin-dir", path])],
      etc: MANAGED in files ? join(project.home, "etc") : undefined,
    },
  );
  const turns = session.requests.filter(
    ({ body }) => body.tools?.length && !body.tools.some(({ name }) => name === "StructuredOutput"),
  );
  const client = {
    result: scene.observe({ session, project: new Project(project.home, join("app", launchIn)), turns: turns.length }),
    ran: takeRan(),
    // A block by exit code quotes the hook's command line, which is no part of its answer.
    told: traced(JSON.stringify(turns.map(({ body }) => body.messages)).replace(/echo \w+ >> .*?(exit \d|\]:)/g, "")),
  };

  const api = await startMockApi({ respond });
  onTestFinished(api.close);
  const setup = loadSetup({
    directory,
    env: { ...project.env, ...env, ...clientEnv(api.url) },
    pluginDirectories,
    managedDirectory: join(project.home, "etc/claude-code"),
  });
  const spawnClaudeCodeProcess = ({ command, args, cwd, env }) =>
    spawnIsolated(command, args, { cwd, env, ports: [api.port] });
  const engine = new Engine(setup, { models: true, skills, agentOptions: { spawnClaudeCodeProcess } });
  onTestFinished(() => engine.close());
  const fire = () => engine.fire(payload(event, { cwd: directory, ...scene.fields }));
  const { outcome, hooks } = await fire();
  for (let done = 1; done < (scene.times ?? 1); done++) await fire();
  const result = scene.predict(outcome);
  const claudeGoesOn =
    result !== "halted" &&
    outcome.halt === undefined &&
    result !== "deferred" &&
    (turns.length > 0 || result === "passed");
  const reasons =
    outcome.decision !== "allow" && (factsOf(event).reasonReachesClaude || scene.reasonIsToolError)
      ? outcome.reasons
      : [];
  const told = [
    ...outcome.context,
    ...reasons,
    JSON.stringify(outcome.fields.updatedToolOutput),
    ...hooks.map(({ run }) => run?.reply?.envScript),
  ];

  expect({ result, ran: takeRan(), told: claudeGoesOn ? traced(told.join(" ")) : [] }).toEqual(client);
  expect(client).toMatchObject({ result: expected, ...(ran && { ran }) });
}
