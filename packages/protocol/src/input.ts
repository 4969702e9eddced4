import * as z from "zod/mini";
import { type EventName, isEventName } from "./facts/events.ts";
import {
  flag,
  maybeFlag,
  maybeNumber,
  maybeRecord,
  maybeText,
  maybeTexts,
  number,
  oneOf,
  open,
  text,
} from "./lenient.ts";
import { permissionModes } from "./permissions.ts";

const common = {
  session_id: text,
  transcript_path: text,
  cwd: text,
  scratchpad_dir: maybeText,
  prompt_id: maybeText,
  permission_mode: z.optional(oneOf(...permissionModes)),
  agent_id: maybeText,
  agent_type: maybeText,
  effort: z.optional(open({ level: oneOf("low", "medium", "high", "xhigh", "max") })),
  model: maybeText,
  context_window: z.optional(open({ context_window_size: number })),
};

type InputShape<Name extends string, Own> = Omit<typeof common, keyof Own> &
  Own & { hook_event_name: z.ZodMiniLiteral<Name> };

function input<Name extends EventName, Own extends z.core.$ZodShape>(
  name: Name,
  own: Own,
): z.ZodMiniObject<InputShape<Name, Own>> {
  return open({ ...common, hook_event_name: z.literal(name), ...own } as InputShape<Name, Own>);
}

const tool = {
  tool_name: text,
  tool_input: z.unknown(),
  mcp_server: z.optional(open({ name: text, source: text, built_in: maybeFlag })),
};
const toolCall = { ...tool, tool_use_id: text };

const permissionSuggestion = open({
  type: oneOf("addRules", "replaceRules", "removeRules", "setMode", "addDirectories", "removeDirectories"),
  destination: oneOf("userSettings", "projectSettings", "localSettings", "session", "cliArg"),
  rules: z.optional(z.array(open({ toolName: text, ruleContent: maybeText }))),
  behavior: z.optional(oneOf("allow", "deny", "ask")),
  mode: z.optional(oneOf(...permissionModes)),
  directories: maybeTexts,
});

const backgroundTask = open({
  id: text,
  type: text,
  status: text,
  description: text,
  command: maybeText,
  agent_type: maybeText,
  server: maybeText,
  tool: maybeText,
  name: maybeText,
});

const stop = {
  stop_hook_active: flag,
  last_assistant_message: maybeText,
  background_tasks: z.optional(z.array(backgroundTask)),
  session_crons: z.optional(z.array(open({ id: text, schedule: text, recurring: flag, prompt: text }))),
};

const task = {
  task_id: text,
  task_subject: text,
  task_description: maybeText,
  teammate_name: maybeText,
  team_name: maybeText,
};

const modelSwitch = {
  from_model: text,
  to_model: text,
  requested_model: z.nullable(text),
  context_tokens: number,
  prompt_cache_warm: flag,
  cache_ttl: oneOf("5m", "1h"),
  estimated_cache_write_usd: number,
  pricing: oneOf("configured", "catalog", "default"),
};

const elicitation = { mcp_server_name: text, mode: z.optional(oneOf("form", "url")), elicitation_id: maybeText };

export const inputSchemas = {
  SessionStart: input("SessionStart", {
    source: oneOf("startup", "resume", "clear", "compact", "fork"),
    session_title: maybeText,
    seconds_since_last_response: maybeNumber,
    context_tokens: maybeNumber,
    prompt_cache_likely_expired: maybeFlag,
    estimated_cache_write_usd: maybeNumber,
  }),
  Setup: input("Setup", { trigger: oneOf("init", "maintenance") }),
  InstructionsLoaded: input("InstructionsLoaded", {
    file_path: text,
    memory_type: oneOf("User", "Project", "Local", "Managed"),
    load_reason: oneOf("session_start", "nested_traversal", "path_glob_match", "include", "compact"),
    globs: maybeTexts,
    trigger_file_path: maybeText,
    parent_file_path: maybeText,
  }),
  UserPromptSubmit: input("UserPromptSubmit", {
    prompt: text,
    source: z.optional(oneOf("user", "sdk", "system", "loop_wakeup", "schedule_wakeup", "poll_event")),
    session_title: maybeText,
    attachments: z.optional(
      z.array(open({ type: oneOf("image", "document"), media_type: maybeText, file_path: maybeText })),
    ),
  }),
  UserPromptExpansion: input("UserPromptExpansion", {
    expansion_type: oneOf("slash_command", "mcp_prompt"),
    command_name: text,
    command_args: text,
    command_source: maybeText,
    prompt: text,
  }),
  MessageDisplay: input("MessageDisplay", { turn_id: text, message_id: text, index: number, final: flag, delta: text }),
  PreToolUse: input("PreToolUse", toolCall),
  PreSkillShellCommand: input("PreSkillShellCommand", {
    tool_name: text,
    tool_input: open({ command: text }),
    tool_use_id: text,
    command_name: text,
    command_source: maybeText,
    invoked_by: oneOf("user", "claude", "other"),
  }),
  PermissionRequest: input("PermissionRequest", {
    ...tool,
    permission_suggestions: z.optional(z.array(permissionSuggestion)),
  }),
  PermissionDenied: input("PermissionDenied", { ...toolCall, reason: text }),
  PostToolUse: input("PostToolUse", { ...toolCall, tool_response: z.unknown(), duration_ms: maybeNumber }),
  PostToolUseFailure: input("PostToolUseFailure", {
    ...toolCall,
    error: text,
    is_interrupt: maybeFlag,
    duration_ms: maybeNumber,
  }),
  PostToolBatch: input("PostToolBatch", {
    tool_calls: z.array(
      open({ tool_name: text, tool_input: z.unknown(), tool_use_id: text, tool_response: z.optional(z.unknown()) }),
    ),
  }),
  Notification: input("Notification", {
    message: text,
    title: maybeText,
    notification_type: oneOf(
      "permission_prompt",
      "idle_prompt",
      "auth_success",
      "elicitation_dialog",
      "elicitation_url_dialog",
      "elicitation_complete",
      "elicitation_response",
      "agent_needs_input",
      "agent_completed",
      "quota_auto_resume_fired",
      "quota_auto_resume_stale",
      "quota_auto_resume_disabled",
    ),
  }),
  SubagentStart: input("SubagentStart", { agent_id: text, agent_type: text }),
  SubagentStop: input("SubagentStop", { ...stop, agent_id: text, agent_type: text, agent_transcript_path: text }),
  TaskCreated: input("TaskCreated", task),
  TaskCompleted: input("TaskCompleted", task),
  Stop: input("Stop", stop),
  StopFailure: input("StopFailure", {
    error: oneOf(
      "authentication_failed",
      "oauth_org_not_allowed",
      "account_on_hold",
      "verification_required",
      "billing_error",
      "rate_limit",
      "overloaded",
      "invalid_request",
      "model_not_found",
      "server_error",
      "max_output_tokens",
      "cloud_credential_error",
      "unknown",
    ),
    error_details: maybeText,
    last_assistant_message: maybeText,
  }),
  Interrupt: input("Interrupt", {
    source: oneOf("user", "session", "system"),
    reason: oneOf("stop", "permission_denied", "rewind", "other"),
    via: z.optional(oneOf("terminal", "client")),
  }),
  TeammateIdle: input("TeammateIdle", { teammate_name: text, team_name: text }),
  ConfigChange: input("ConfigChange", {
    source: oneOf("user_settings", "project_settings", "local_settings", "policy_settings", "skills"),
    file_path: maybeText,
  }),
  CwdChanged: input("CwdChanged", { old_cwd: text, new_cwd: text }),
  DirectoryAdded: input("DirectoryAdded", { directory: text, source: oneOf("slash_command", "register_repo_root") }),
  FileChanged: input("FileChanged", { file_path: text, event: oneOf("change", "add", "unlink") }),
  WorktreeCreate: input("WorktreeCreate", { name: text }),
  WorktreeRemove: input("WorktreeRemove", { worktree_path: text }),
  PreCompact: input("PreCompact", { trigger: oneOf("manual", "auto"), custom_instructions: z.nullable(text) }),
  PostCompact: input("PostCompact", { trigger: oneOf("manual", "auto"), compact_summary: text }),
  PreModelSwitch: input("PreModelSwitch", { ...modelSwitch, source: oneOf("command", "picker", "sdk") }),
  PostModelSwitch: input("PostModelSwitch", {
    ...modelSwitch,
    source: oneOf("command", "picker", "sdk", "auto", "resume"),
  }),
  Elicitation: input("Elicitation", { ...elicitation, message: text, url: maybeText, requested_schema: maybeRecord }),
  ElicitationResult: input("ElicitationResult", {
    ...elicitation,
    action: oneOf("accept", "decline", "cancel"),
    content: maybeRecord,
  }),
  SessionEnd: input("SessionEnd", { reason: oneOf("clear", "resume", "logout", "prompt_input_exit", "other") }),
} satisfies Record<EventName, z.ZodMiniType>;

export type HookInput<Event extends EventName = EventName> = z.output<(typeof inputSchemas)[Event]>;

const anyEvent = z.looseObject({ hook_event_name: text });

/** Checks a payload against its event's schema. An event newer than this package passes through. */
export function parseInput(payload: unknown): HookInput | z.output<typeof anyEvent> {
  const event = anyEvent.parse(payload);
  return isEventName(event.hook_event_name) ? inputSchemas[event.hook_event_name].parse(payload) : event;
}
