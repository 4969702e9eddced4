import { join, resolve } from "node:path";
import type { ToolEvent } from "@hooks/core";
import type { EventName, HookInput, OpenEnum, ToolInput, ToolName, ToolResponse } from "@hooks/protocol";
import { SAMPLE_DIRECTORY, SAMPLE_HOME, SESSION_ID, samples } from "./samples.ts";
import { type Fields, sampleInput, sampleResponse } from "./tool-samples.ts";

type ToolEventName = "PreToolUse" | "PostToolUse" | "PostToolUseFailure" | "PermissionRequest" | "PermissionDenied";

type ToolFields<Tool> = { tool_name?: Tool } & (Tool extends ToolName
  ? { tool_input?: Partial<ToolInput<Tool>>; tool_response?: Partial<ToolResponse<Tool>> }
  : { tool_input?: Fields; tool_response?: unknown });

/** What a test may say about an event. The rest is filled in. */
export type PayloadFields<Event extends EventName, Tool = "Bash"> = Event extends ToolEventName
  ? Partial<Omit<HookInput<Event>, "hook_event_name" | keyof ToolFields<Tool>>> & ToolFields<Tool>
  : Event extends "PostToolBatch"
    ? Partial<Omit<HookInput<Event>, "hook_event_name" | "tool_calls">> & {
        tool_calls?: { tool_name: OpenEnum<ToolName>; tool_input?: Fields; tool_response?: unknown }[];
      }
    : Partial<Omit<HookInput<Event>, "hook_event_name">>;

export type PayloadOf<Event extends EventName, Tool extends string = "Bash"> = Event extends ToolEventName
  ? ToolEvent<Event, Tool>
  : HookInput<Event>;

const isFields = (value: unknown): value is Fields => typeof value === "object" && !!value && !Array.isArray(value);

/** What is not an object replaces the sample, so that a test can send a malformed input. */
function over(sample: unknown, given: unknown): unknown {
  if (given === undefined) return sample;
  return isFields(sample) && isFields(given) ? { ...sample, ...given } : given;
}

function withAbsolutePaths<Value>(value: Value, cwd: string): Value {
  if (!isFields(value)) return value;
  const keys = ["file_path", "notebook_path"].filter((key) => typeof value[key] === "string");
  return { ...value, ...Object.fromEntries(keys.map((key) => [key, resolve(cwd, value[key] as string)])) };
}

function completeCall(event: Fields, cwd: string): Fields {
  const tool = String(event.tool_name);
  const given = over(sampleInput(tool), event.tool_input);
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  const input = server ? given : withAbsolutePaths(given, cwd);
  return {
    ...(server && { mcp_server: { name: server, source: "project" } }),
    ...event,
    tool_input: input,
    ...("tool_response" in event && { tool_response: over(sampleResponse(tool, Object(input)), event.tool_response) }),
  };
}

/** A batch keeps relative paths, and holds each result as the text that Claude read. */
function completeBatchCall(call: Fields, index: number): Fields {
  const tool_input = over(sampleInput(String(call.tool_name)), call.tool_input);
  return { tool_use_id: `toolu_01B4hN8sKe2VzJ6qFu9TgXa${index}`, tool_response: "ok", ...call, tool_input };
}

/**
 * An event as Claude Code would send it. Tool events are about Bash unless `tool_name` says otherwise.
 * `tool_input` and `tool_response` are laid over the tool's samples, and a relative `file_path` starts from `cwd`.
 *
 * @example
 * payload("PreToolUse", { tool_name: "Write", tool_input: { file_path: "README.md" } });
 */
export function payload<Event extends EventName, Tool extends OpenEnum<ToolName> = "Bash">(
  event: Event,
  fields?: PayloadFields<Event, NoInfer<Tool>> & { tool_name?: Tool },
): PayloadOf<Event, Tool> {
  const { cwd = SAMPLE_DIRECTORY, session_id: sessionId = SESSION_ID } = Object(fields) as Partial<HookInput>;
  const transcripts = join(SAMPLE_HOME, ".claude/projects", cwd.replace(/[^a-z0-9]/gi, "-"));
  const common = { session_id: sessionId, transcript_path: join(transcripts, `${sessionId}.jsonl`), cwd };
  const sample = structuredClone(samples(cwd, transcripts)[event]);
  let whole: Fields = withAbsolutePaths({ ...common, hook_event_name: event, ...sample, ...fields }, cwd);
  if ("tool_name" in sample && event !== "PreSkillShellCommand") whole = completeCall(whole, cwd);
  if (Array.isArray(whole.tool_calls)) whole.tool_calls = whole.tool_calls.map(completeBatchCall);
  return whole as PayloadOf<Event, Tool>;
}

/** The PreToolUse event of a Bash command. Nothing runs the command. */
export function bash(command: string, fields: PayloadFields<"PreToolUse"> = {}): PayloadOf<"PreToolUse"> {
  return payload("PreToolUse", { ...fields, tool_input: { ...fields.tool_input, command } });
}
