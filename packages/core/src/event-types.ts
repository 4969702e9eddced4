import type {
  EventName,
  eventFacts,
  HookInput,
  SpecificOutput,
  ToolInput,
  ToolName,
  ToolResponse,
} from "@hooks/protocol";
import type { Verdict } from "./verdicts.ts";

type Facts<Event extends EventName> = (typeof eventFacts)[Event];

type SpecificKind<Event extends EventName> = Event extends "PermissionRequest"
  ? "updatedInput" | "updatedPermissions" | "interrupt"
  : [SpecificOutput<Event>] extends [never]
    ? never
    : Exclude<keyof SpecificOutput<Event>, "hookEventName" | "content" | `permissionDecision${string}`> & string;

/** The verdicts that the client acts on for this event. */
export type VerdictFor<Event extends EventName> = Verdict<
  | Facts<Event>["decisions"][number]
  | SpecificKind<Event>
  | (Facts<Event>["showsSystemMessage"] extends true ? "systemMessage" : never)
  | (Facts<Event>["honoursContinue"] extends true ? "stopReason" : never)
  | (Event extends "WorktreeCreate" ? never : "terminalSequence" | "suppressOutput")
>;

type Trim<Text extends string> = Text extends ` ${infer Rest}` | `${infer Rest} ` ? Trim<Rest> : Text;
type Names<Matcher extends string> = Matcher extends `${infer Head}|${infer Tail}`
  ? Names<Head> | Names<Tail>
  : Matcher extends `${infer Head},${infer Tail}`
    ? Names<Head> | Names<Tail>
    : Trim<Matcher>;

type WithTool<Event extends EventName, Name extends string, Input, Response> = Omit<
  HookInput<Event>,
  "tool_name" | "tool_input" | "tool_response"
> & { tool_name: Name; tool_input: Input } & (Event extends "PostToolUse" ? { tool_response: Response } : unknown);

type ForEachTool<Event extends EventName, Tool> = Tool extends ToolName
  ? WithTool<Event, Tool, ToolInput<Tool>, ToolResponse<Tool>>
  : never;

/** A tool event. A matcher that lists only built-in tools types `tool_input` and `tool_response`. */
export type ToolEvent<Event extends EventName, Matcher extends string> = [Names<Matcher>] extends [ToolName]
  ? ForEachTool<Event, Names<Matcher>>
  : WithTool<Event, string, Record<string, unknown>, unknown>;
