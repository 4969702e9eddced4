import { type EventName, factsOf, isEventName, matcherSubject } from "@hooks/protocol";
import type { Answer } from "./answer/answer.ts";
import { combine, type Outcome } from "./answer/outcome.ts";
import type { Entry, Json, Setup } from "./model.ts";
import { McpConnections } from "./run/mcp.ts";
import { loadSdk } from "./run/model-hooks.ts";
import { type Run, runHook, type Services } from "./run/run-hook.ts";
import { type Selected, selectHooks } from "./select/select.ts";

export interface EngineOptions {
  /** Lets prompt and agent hooks call a model. Otherwise they are skipped. */
  readonly models?: boolean;
  /** The skills that have been invoked, and whose hooks are therefore on. */
  readonly skills?: readonly string[];
  /** Ends the hooks that are running. */
  readonly signal?: AbortSignal;
  /** Added to the Agent SDK's options for each agent hook. */
  readonly agentOptions?: Json;
}

/** One of the event's hooks, which has either a `skip` or a `run`. */
export interface HookReport extends Selected {
  readonly run?: Run;
}

export interface Firing {
  readonly event: EventName;
  readonly hooks: readonly HookReport[];
  readonly outcome: Outcome;
}

function modelHookType({ entry: { hook }, skip }: Selected): "prompt" | "agent" | undefined {
  return !skip && (hook.type === "prompt" || hook.type === "agent") ? hook.type : undefined;
}

/** The client looks for the hook to remove under the name that was matched, so any other matcher keeps it. */
function honoursOnce({ hook, source, matcher }: Entry, event: EventName, payload: Json): boolean {
  const subject = matcherSubject(event, payload);
  return hook.once === true && source.kind === "skill" && (!subject || subject === matcher);
}

/**
 * One session's side of the hook protocol. It runs hooks, and never the action that an event is about.
 *
 * @example
 * const engine = new Engine(loadSetup({ directory: process.cwd(), env: process.env }));
 * const { outcome } = await engine.fire(payload).finally(() => engine.close());
 */
export class Engine {
  readonly #options: EngineOptions;
  readonly #services: Services;
  readonly #spent = new Set<Entry>();

  constructor(setup: Setup, options: EngineOptions = {}) {
    const { signal, agentOptions } = options;
    this.#options = options;
    this.#services = { setup, signal, agentOptions, servers: new McpConnections(setup, signal) };
  }

  /** A missing SDK throws here, before any hook has run. */
  async #select(event: EventName, payload: Json): Promise<Selected[]> {
    const { setup } = this.#services;
    const selected = selectHooks(setup, event, payload, { skills: this.#options.skills, spent: this.#spent });
    if (!this.#options.models) {
      const skip = { kind: "models", why: "it would call a model" } as const;
      return selected.map((one) => (modelHookType(one) ? { ...one, skip } : one));
    }
    for (const type of new Set(selected.flatMap((one) => modelHookType(one) ?? [])))
      await loadSdk(type, setup.directory);
    return selected;
  }

  async fire(payload: Json): Promise<Firing> {
    const event = payload.hook_event_name;
    if (!isEventName(event)) throw new TypeError(`hook_event_name is ${JSON.stringify(event)}, which is no event.`);
    const answers: Answer[] = [];
    const report = async ({ entry, skip }: Selected): Promise<HookReport> => {
      if (skip?.kind === "type" && factsOf(event).otherTypesBlock) answers.push({ decision: "deny", reason: skip.why });
      if (skip) return { entry, skip };
      const run = await runHook(entry, event, payload, this.#services);
      if (!run.background) answers.push(run.answer);
      const succeeded = !run.answer.failure && run.answer.decision !== "deny";
      if (succeeded && honoursOnce(entry, event, payload)) this.#spent.add(entry);
      return { entry, run };
    };
    const hooks = await Promise.all((await this.#select(event, payload)).map(report));
    this.#options.signal?.throwIfAborted();
    return { event, hooks, outcome: combine(answers, event, payload, this.#services.setup.interactive) };
  }

  /** Ends the MCP servers that hooks needed. */
  close(): Promise<void> {
    return this.#services.servers.close();
  }
}
