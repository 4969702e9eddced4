import { join } from "node:path";
import type { EventName, HookInput } from "@hooks/protocol";

export const SAMPLE_HOME = "/home/dev";
export const SAMPLE_DIRECTORY = "/home/dev/app";
export const SESSION_ID = "5b0c1e0a-7d52-4c3e-9a61-0f4d2b8e6c17";

type Own<Event extends EventName> = Omit<
  HookInput<Event>,
  "session_id" | "transcript_path" | "cwd" | "hook_event_name"
>;

// The client sends more of the common fields the deeper into a turn an event is.
const prompted = { prompt_id: "c3a8f6d4-21b9-4e07-8c55-9e1d7a40b2f3" };
const permitted = { ...prompted, permission_mode: "default" };
const model = {
  effort: { level: "medium" },
  model: "claude-opus-5-6",
  context_window: { context_window_size: 1_000_000 },
};
const inTurn = { ...permitted, ...model };

const tool = { ...inTurn, tool_name: "Bash", tool_input: {} };
const call = { ...tool, tool_use_id: "toolu_01A9kQ3vXn7RbT2mWc5LpYdE" };
const agent = { agent_id: "a7d31c90e45b8f2a6", agent_type: "general-purpose" };
const task = { ...prompted, task_id: "1", task_subject: "Add a login form", task_description: "With validation" };
const elicitation = { ...prompted, mcp_server_name: "tracker", mode: "form" };
const stop = {
  ...inTurn,
  stop_hook_active: false,
  last_assistant_message: "Done.",
  background_tasks: [],
  session_crons: [],
};
const modelSwitch = {
  ...prompted,
  from_model: "claude-opus-5-6",
  to_model: "claude-sonnet-5-6",
  requested_model: "sonnet",
  source: "command",
  context_tokens: 80_000,
  prompt_cache_warm: true,
  cache_ttl: "5m",
  estimated_cache_write_usd: 0.3,
  pricing: "catalog",
};

/** Each event's own fields, as the client sends them. Tool inputs and responses are filled in separately. */
export function samples(cwd: string, transcripts: string): { [Event in EventName]: Own<Event> } {
  return {
    SessionStart: { source: "startup" },
    Setup: { trigger: "init" },
    InstructionsLoaded: { file_path: join(cwd, "CLAUDE.md"), memory_type: "Project", load_reason: "session_start" },
    UserPromptSubmit: { ...permitted, prompt: "Add a login form" },
    UserPromptExpansion: {
      ...permitted,
      expansion_type: "slash_command",
      command_name: "review",
      command_args: "src",
      command_source: "projectSettings",
      prompt: "/review src",
    },
    MessageDisplay: {
      ...prompted,
      turn_id: "e91b4f27-6a03-4d8c-b5e2-37c8a1f09d64",
      message_id: "28f7d0b3-c94e-41a6-8b1d-6e5a3c7f9012",
      index: 0,
      final: true,
      delta: "Done.",
    },
    PreToolUse: call,
    PreSkillShellCommand: {
      ...call,
      tool_input: { command: "echo hello" },
      command_name: "review",
      command_source: "projectSettings",
      invoked_by: "user",
    },
    PermissionRequest: { ...tool, permission_suggestions: [] },
    PermissionDenied: { ...call, permission_mode: "auto", reason: "Classifier unavailable" },
    PostToolUse: { ...call, tool_response: undefined, duration_ms: 20 },
    PostToolUseFailure: { ...call, error: "Exit code 1", is_interrupt: false, duration_ms: 20 },
    PostToolBatch: { ...inTurn, tool_calls: [{ tool_name: "Bash", tool_input: {}, tool_use_id: call.tool_use_id }] },
    Notification: { ...prompted, message: "Claude needs your permission", notification_type: "permission_prompt" },
    SubagentStart: { ...prompted, ...agent },
    SubagentStop: {
      ...stop,
      ...agent,
      agent_transcript_path: join(transcripts, SESSION_ID, `subagents/agent-${agent.agent_id}.jsonl`),
    },
    TaskCreated: task,
    TaskCompleted: task,
    Stop: stop,
    StopFailure: { ...prompted, ...model, error: "rate_limit", last_assistant_message: "API Error: 429" },
    Interrupt: { ...inTurn, source: "user", reason: "stop", via: "terminal" },
    TeammateIdle: { ...permitted, ...agent, teammate_name: "reviewer", team_name: "session-5b0c1e0a" },
    ConfigChange: { ...prompted, source: "project_settings", file_path: join(cwd, ".claude/settings.json") },
    CwdChanged: { ...prompted, old_cwd: join(cwd, ".."), new_cwd: cwd },
    DirectoryAdded: { ...prompted, directory: join(cwd, "../lib"), source: "slash_command" },
    FileChanged: { ...prompted, file_path: join(cwd, ".envrc"), event: "change" },
    WorktreeCreate: { name: "feature" },
    WorktreeRemove: { ...prompted, worktree_path: join(cwd, ".claude/worktrees/feature") },
    PreCompact: { ...prompted, trigger: "auto", custom_instructions: null },
    PostCompact: { ...prompted, trigger: "auto", compact_summary: "The user asked for a login form." },
    PreModelSwitch: modelSwitch,
    PostModelSwitch: modelSwitch,
    Elicitation: {
      ...elicitation,
      message: "Which project?",
      requested_schema: { type: "object", properties: { project: { type: "string" } }, required: ["project"] },
    },
    ElicitationResult: { ...elicitation, action: "accept", content: { project: "app" } },
    SessionEnd: { ...prompted, reason: "other" },
  };
}
