import { type EventName, factsOf, isToolEvent, matcherSubject, matches } from "@hooks/protocol";
import type { Entry, Json, Setup } from "../model.ts";
import { homeOf } from "../sources/locations.ts";
import { formerToolNames } from "./aliases.ts";
import { matchesRule } from "./if-rule.ts";

/** Why a hook does not run for one payload. */
export interface Skip {
  readonly kind: "off" | "inactive" | "matcher" | "if" | "type" | "duplicate" | "once" | "models";
  readonly why: string;
}

export interface Selected {
  readonly entry: Entry;
  readonly skip?: Skip;
}

/** What the session has done so far. */
export interface History {
  /** The skills that have been invoked. */
  readonly skills?: readonly string[];
  /** The `once` hooks that have had their run. */
  readonly spent?: ReadonlySet<Entry>;
}

/** In a subagent, its own Stop hooks run on SubagentStop. */
function listensTo(entry: Entry, event: EventName): boolean {
  return entry.event === event || (entry.source.kind === "agent" && entry.event === "Stop" && event === "SubagentStop");
}

function inactivity({ source }: Entry, payload: Json, { skills = [] }: History): Skip | undefined {
  const { kind, name = "" } = source;
  if (kind === "skill" && !skills.includes(name))
    return { kind: "inactive", why: `the skill ${name} has not been invoked` };
  if (kind === "agent" && payload.agent_type !== name)
    return { kind: "inactive", why: `the agent ${name} is not running` };
  return undefined;
}

/** Throws a SyntaxError for an invalid regular expression. */
export function matchesPayload(event: EventName, matcher: string | undefined, payload: Json): boolean {
  const aliases = (isToolEvent(event) && formerToolNames[String(payload.tool_name)]) || [];
  return [payload, ...aliases.map((tool_name) => ({ tool_name }))].some((one) => matches(event, matcher, one));
}

function mismatch({ matcher }: Entry, event: EventName, payload: Json): Skip | undefined {
  const skip = (why: string): Skip => ({ kind: "matcher", why: `the matcher ${JSON.stringify(matcher)} ${why}` });
  try {
    if (matchesPayload(event, matcher, payload)) return undefined;
    return skip(`does not match ${JSON.stringify(matcherSubject(event, payload))}`);
  } catch {
    return skip("is not a valid regular expression");
  }
}

function failedRule({ hook }: Entry, event: EventName, payload: Json, setup: Setup): Skip | undefined {
  if (!hook.if) return undefined;
  if (!isToolEvent(event)) return { kind: "if", why: `it has an "if" rule, and ${event} has no tool call` };
  const cwd = typeof payload.cwd === "string" ? payload.cwd : setup.directory;
  if (matchesRule(hook.if, payload, { cwd, project: setup.directory, home: homeOf(setup.env) })) return undefined;
  return { kind: "if", why: `the rule ${hook.if} does not match this call` };
}

function unsupported({ hook }: Entry, event: EventName, payload: Json): Skip | undefined {
  if (!factsOf(event).hookTypes.includes(hook.type))
    return { kind: "type", why: `${event} runs no ${hook.type} hooks` };
  const atLaunch = event === "SessionStart" && payload.source !== "clear" && payload.source !== "compact";
  return atLaunch && hook.type === "mcp_tool"
    ? { kind: "type", why: "MCP servers are not connected yet at launch" }
    : undefined;
}

/** Settings files share their hooks, while each plugin, skill and agent keeps its own copy. */
function identityOf({ hook, source }: Entry): string {
  const { type, command, args, shell = "bash", url, server, tool, input, prompt }: Json = hook;
  const owner = source.name && [source.kind, source.name];
  return JSON.stringify([owner, type, command, args, shell, url, server, tool, input, prompt, hook.if]);
}

/** Each of the event's hooks, with the reason where it would not run. It runs nothing. */
export function selectHooks(setup: Setup, event: EventName, payload: Json, history: History = {}): Selected[] {
  const selected = setup.entries
    .filter((entry) => listensTo(entry, event))
    .map((entry): Selected => {
      const skip =
        (entry.off && ({ kind: "off", why: entry.off.why } as const)) ??
        inactivity(entry, payload, history) ??
        (history.spent?.has(entry) ? ({ kind: "once", why: "it has had its one run" } as const) : undefined) ??
        mismatch(entry, event, payload) ??
        failedRule(entry, event, payload, setup) ??
        unsupported(entry, event, payload);
      return { entry, skip };
    });
  const lastCopies = new Map(selected.filter(({ skip }) => !skip).map(({ entry }) => [identityOf(entry), entry]));
  return selected.map(({ entry, skip }) => {
    const kept = skip ? entry : (lastCopies.get(identityOf(entry)) ?? entry);
    if (kept === entry) return { entry, skip };
    return { entry, skip: { kind: "duplicate", why: `its copy in ${kept.source.kind} settings runs instead` } };
  });
}
