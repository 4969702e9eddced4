import { describeError } from "@hooks/core/runtime";
import type { EventName } from "@hooks/protocol";
import { type Answer, answerOf, failedAnswer } from "../answer/answer.ts";
import type { Entry, Json, Setup } from "../model.ts";
import type { Call, Reply } from "./call.ts";
import { runCommand } from "./command.ts";
import { runHttp } from "./http.ts";
import { type McpConnections, runMcpTool } from "./mcp.ts";
import { loadSdk, runAgent, runPrompt } from "./model-hooks.ts";
import { isBackground, LONGEST_TIMER_MS, timeoutOf } from "./timeouts.ts";

export interface Run {
  readonly milliseconds: number;
  /** The client does not wait for it, so its answer decides nothing. */
  readonly background: boolean;
  /** Missing when nothing came back. */
  readonly reply?: Reply;
  readonly answer: Answer;
}

export interface Services {
  readonly setup: Setup;
  readonly servers: McpConnections;
  readonly signal?: AbortSignal;
  readonly agentOptions?: Json;
}

type Transport = (signal: AbortSignal) => Promise<Reply>;

/** Does what the client has done long before an event, so that it is not counted as the hook's time. */
async function prepare(call: Omit<Call, "signal">, { servers, agentOptions }: Services): Promise<Transport> {
  const { hook, setup } = call;
  const using =
    <Tool>(tool: Tool, run: (call: never, tool: Tool) => Promise<Reply>): Transport =>
    (signal: AbortSignal): Promise<Reply> =>
      run({ ...call, signal } as never, tool);
  switch (hook.type) {
    case "command":
      return using(undefined, runCommand);
    case "http":
      return using(undefined, runHttp);
    case "mcp_tool":
      return using(await servers.get(hook.server), runMcpTool);
    case "prompt":
      return using(await loadSdk<Parameters<typeof runPrompt>[1]>("prompt", setup.directory), runPrompt);
    case "agent":
      return using(await loadSdk<Parameters<typeof runAgent>[1]>("agent", setup.directory), (own, sdk) =>
        runAgent(own, sdk, agentOptions),
      );
  }
}

/** A hook's failure of any kind becomes its answer. */
export async function runHook(
  { hook, source }: Entry,
  event: EventName,
  payload: Json,
  services: Services,
): Promise<Run> {
  const { setup, signal } = services;
  const seconds = timeoutOf(hook, event, setup);
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  let timer: NodeJS.Timeout | undefined;
  let start = performance.now();
  const finished = (answer: Answer, reply?: Reply): Run => ({
    milliseconds: Math.round(performance.now() - start),
    background: isBackground(hook),
    reply,
    answer,
  });
  try {
    const transport = await prepare({ hook, source, event, payload, setup }, services);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", cancel);
    start = performance.now();
    timer = setTimeout(cancel, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    const reply = await transport(controller.signal);
    controller.signal.throwIfAborted();
    return finished(answerOf(hook, event, reply), reply);
  } catch (error) {
    const timedOut = controller.signal.aborted;
    return finished(
      failedAnswer(hook, event, timedOut ? `no answer within ${seconds} s` : describeError(error), timedOut),
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}
