import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { runInThisContext } from "node:vm";
import type { Config } from "@hooks/core";
import type { Payload } from "@hooks/core/runtime";
import { fillInput } from "@hooks/engine";
import { type EventName, matches, type Settings } from "@hooks/protocol";
import { agentSdkHooks } from "@hooks/runner/agent-sdk";
import { MCP_FILE, RESIDENT_SERVER, RESIDENT_TOOL, RUNNER_DIRECTORY, runnerFiles } from "@hooks/runner/layout";
import { inputTemplate } from "@hooks/runner/resident";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { CLI } from "./environment.ts";

/** A project whose `.claude/hooks.config.ts` has been synced, and the whole environment to run it in. */
export interface Place {
  readonly directory: string;
  readonly env: Readonly<Record<string, string>>;
}

/** What came back, in the same form for every transport. */
export interface Reply {
  /** The hook's JSON, which is `{}` for silence. Exit code 2 shows as the block that other transports send. */
  readonly output: Record<string, unknown>;
  /** Set when the hook itself failed. */
  readonly error?: string;
}

export interface Transport {
  /** Of the process that stays, if there is one. */
  readonly pid?: number;
  send(payload: Payload): Promise<Reply>;
  stop(): Promise<void>;
}

export const HTTP_TOKEN = "a-token-for-tests-only";

const inRunner = ({ directory }: Place, name: string): string => join(directory, ".claude", RUNNER_DIRECTORY, name);
const hookEnv = ({ directory, env }: Place): Record<string, string> => ({ ...env, CLAUDE_PROJECT_DIR: directory });
const failed = (error: string): Reply => ({ output: {}, error });

async function startCommand(place: Place): Promise<Transport> {
  const options = { cwd: place.directory, env: hookEnv(place), extendEnv: false, reject: false };
  return {
    async send(payload: Payload): Promise<Reply> {
      const event = String(payload.hook_event_name);
      const args = [inRunner(place, runnerFiles.entry), event];
      const { exitCode, stdout, stderr } = await execa(process.execPath, args, {
        ...options,
        input: JSON.stringify(payload),
      });
      if (exitCode !== 0 && (exitCode !== 2 || event.startsWith("Worktree"))) return failed(stderr);
      if (event === "WorktreeCreate")
        return { output: { hookSpecificOutput: { hookEventName: event, worktreePath: stdout } } };
      return {
        output: { ...JSON.parse(stdout || "{}"), ...(exitCode === 2 && { decision: "block", reason: stderr }) },
      };
    },
    stop: async (): Promise<void> => undefined,
  };
}

/** The config needs `resident: true`. Each payload goes through its event's template, as in the client. */
export async function startResident(place: Place): Promise<Transport & { readonly client: Client }> {
  const client = new Client({ name: `${RESIDENT_SERVER}-driver`, version: "1" });
  const { args } = JSON.parse(readFileSync(join(place.directory, MCP_FILE), "utf8")).mcpServers[RESIDENT_SERVER];
  const stdio = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: place.directory,
    env: hookEnv(place),
    stderr: "ignore",
  });
  await client.connect(stdio);
  return {
    client,
    pid: stdio.pid ?? undefined,
    async send(payload: Payload): Promise<Reply> {
      const input = fillInput(inputTemplate(payload.hook_event_name as EventName), payload) as Record<string, string>;
      const { content, isError } = await client.callTool({ name: RESIDENT_TOOL, arguments: input });
      const [{ text: said }] = content as [{ text: string }];
      return isError ? failed(said) : { output: JSON.parse(said) };
    },
    stop: (): Promise<void> => client.close(),
  };
}

export interface HttpTransport extends Transport {
  readonly url: string;
  /** What `hooks serve` printed for clients. */
  readonly settings: Settings;
  readonly child: ChildProcess;
}

/** Runs `hooks serve` on a free loopback port. Every handler needs `remote: true`, or `args` an `--only`. */
export async function startHttp(place: Place, args: readonly string[] = []): Promise<HttpTransport> {
  const child = spawn(process.execPath, [CLI, "serve", "--json", "--port", "0", ...args], {
    cwd: place.directory,
    env: { ...place.env, HOOKS_TOKEN: HTTP_TOKEN },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(child, "close");
  const [printed] = await Promise.race([once(child.stdout, "data"), closed]);
  const { url, settings, error } = JSON.parse(String(printed));
  if (!url) throw new Error(`hooks serve did not start: ${error ?? printed}`);
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true }),
    headers: { authorization: `Bearer ${HTTP_TOKEN}` },
  };
  return {
    url,
    settings,
    child,
    pid: child.pid,
    async send(payload: Payload): Promise<Reply> {
      const [response] = await once(request(url, options).end(JSON.stringify(payload)), "response");
      const body = JSON.parse(await text(response));
      return response.statusCode === 200 ? { output: body } : failed(body.error);
    },
    async stop(): Promise<void> {
      options.agent.destroy();
      child.kill();
      await closed;
    },
  };
}

/** The config that a project's runner holds, loaded into this process. */
async function compiledConfig(place: Place): Promise<Config> {
  const loaded = new Map<string, { exports: unknown }>();
  const load = (name: string): unknown => {
    if (loaded.has(name)) return loaded.get(name)?.exports;
    const module = { exports: {} };
    loaded.set(name, module);
    const file = inRunner(place, name);
    const requireBeside = (id: string): unknown => (id.startsWith("./") ? load(id) : createRequire(file)(id));
    runInThisContext(readFileSync(file, "utf8"), file)(module, requireBeside, file, inRunner(place, "."));
    return module.exports;
  };
  return (await (load(runnerFiles.handlers) as { load(): Promise<{ default: Config }> }).load()).default;
}

/** Calls the callbacks in this process, as the Agent SDK would. */
export async function startAgentSdk(place: Place): Promise<Transport> {
  const hooks = agentSdkHooks(await compiledConfig(place), {
    env: hookEnv(place),
    onBackgroundAnswer: () => undefined,
  });
  return {
    async send(payload: Payload): Promise<Reply> {
      const event = payload.hook_event_name as EventName;
      const callbacks = (hooks[event] ?? [])
        .filter(({ matcher }) => matches(event, matcher, payload))
        .flatMap((group) => group.hooks);
      return Promise.all(callbacks.map((callback) => callback(payload))).then(
        (outputs) => ({ output: Object.assign({}, ...outputs) }),
        (error: Error) => failed(error.message),
      );
    },
    stop: async (): Promise<void> => undefined,
  };
}

export const transports = {
  command: startCommand,
  resident: startResident,
  http: startHttp,
  "agent-sdk": startAgentSdk,
} satisfies Record<string, (place: Place) => Promise<Transport>>;
