import type { Payload } from "@hooks/core/runtime";
import { CANARY_FIELD } from "@hooks/log";
import { type EventName, factsOf, firesWithoutMcp, inputSchemas } from "@hooks/protocol";
import { MOST_BYTES, PayloadLimitError, parseWithinLimits } from "../payload-limits.ts";

// No placeholder stands for a whole payload, so each field is asked for by name. The client turns each into text: an
// object into JSON, and both null and a missing field into nothing. The schemas say how to turn it back.

interface Schema {
  readonly _zod: { readonly def: { readonly type: string; readonly innerType?: Schema } };
}

/** Whether an event can be an `mcp_tool` hook and lose nothing by it. */
export function canBeResident(event: EventName): boolean {
  const { hasEnvFile, blockChannel } = factsOf(event);
  return !firesWithoutMcp.includes(event) && !hasEnvFile && blockChannel !== "exitCode";
}

function fieldsOf(event: EventName): [string, Schema][] {
  return Object.entries(inputSchemas[event].shape);
}

// A tool's response can be a string that holds JSON. A path finds an inherited method on an object and nothing on a
// string, which tells them apart. The input is always an object, and so shows whether this client's paths do that.
const OBJECT_PROBES = ["tool_input.valueOf", "tool_response.valueOf"] as const;

/** The `input` of an event's entry. */
export function inputTemplate(event: EventName): Record<string, string> {
  const fields = fieldsOf(event).map(([name]) => name);
  const names = [...fields, ...(fields.includes("tool_response") ? OBJECT_PROBES : []), CANARY_FIELD];
  return { ...Object.fromEntries(names.map((name) => [name, `\${${name}}`])), hook_event_name: event };
}

/** A field whose type has changed reaches the handlers as its text. */
function parsed(text: string): unknown {
  try {
    return parseWithinLimits(text);
  } catch (error) {
    if (error instanceof PayloadLimitError) throw error;
    return text;
  }
}

function decodeField(schema: Schema, text: string): unknown {
  const { type, innerType } = schema._zod.def;
  if (innerType) return text ? decodeField(innerType, text) : type === "nullable" ? null : undefined;
  if (type === "string" || type === "literal") return text;
  if (type === "unknown") return /^[[{]/.test(text) ? parsed(text) : text;
  return text ? parsed(text) : undefined;
}

/** The payload from which the client filled in `inputTemplate(event)`. Throws if it is past a limit. */
export function decodeInput(event: EventName, input: Payload): Payload {
  const sizeOf = (sent: unknown): number => (typeof sent === "string" ? Buffer.byteLength(sent) : 0);
  if (Object.values(input).reduce((sum: number, sent) => sum + sizeOf(sent), 0) > MOST_BYTES)
    throw new PayloadLimitError();
  const payload: Record<string, unknown> = {};
  for (const [name, schema] of fieldsOf(event)) {
    const sent = input[name];
    const value = typeof sent === "string" ? decodeField(schema, sent) : sent;
    if (value !== undefined) payload[name] = value;
  }
  // An empty name would match no guard's matcher, where a missing one matches all.
  if (payload.tool_name === "") delete payload.tool_name;
  const [probesWork, respondsWithObject] = OBJECT_PROBES.map((probe) => input[probe]);
  if (probesWork && !respondsWithObject) payload.tool_response = input.tool_response;
  if (input[CANARY_FIELD]) payload[CANARY_FIELD] = input[CANARY_FIELD];
  return payload;
}
