// How to make the real client fire each event, and how to tell from the outside what it then did.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { bash } from "../../support/client/session.ts";
import { MCP_SERVER, on } from "./hooks.ts";

export const LOCAL = ".claude/settings.local.json";

const TOUCH = "touch done";
const TASKS = { CLAUDE_CODE_ENABLE_TASKS: "1", CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };
const CREATE_TASK = { tool: "TaskCreate", input: { subject: "Do it", description: "All of it" } };
const ENTER_WORKTREE = { tool: "EnterWorktree", input: { name: "feat" } };
const SKILL = { ".claude/skills/sk/SKILL.md": "---\ndescription: A skill\n---\nThe skill's text\n" };

const stopped = (blocked) => (blocked ? "blocked" : "passed");
const refusal = ({ decision }) => stopped(decision === "deny" || decision === "ask");
const toolRan = ({ project }) => (project.has("rewritten") ? "rewritten" : stopped(!project.has("done")));
const rewriteOr = (outcome, otherwise) =>
  otherwise === "passed" && outcome.fields.updatedInput ? "rewritten" : otherwise;
const orHalted = (outcome, otherwise) => (outcome.halt === undefined ? otherwise : "halted");
const afterTool = {
  observe: ({ turns }) => (turns < 2 ? "halted" : "passed"),
  predict: (outcome) => orHalted(outcome, "passed"),
};
const keepsWorking = (outcome) =>
  stopped(outcome.halt === undefined && (outcome.decision === "deny" || outcome.context.length > 0));
const beforePrompt = {
  observe: ({ turns }) => stopped(turns === 0),
  predict: (outcome) => stopped(outcome.decision === "deny" || outcome.halt !== undefined),
};
const touch = { session: { turns: [bash(TOUCH)] }, fields: { tool_input: { command: TOUCH } } };
const question = {
  files: { ".mcp.json": JSON.stringify({ mcpServers: { scripted: MCP_SERVER } }) },
  session: { turns: [{ tool: "mcp__scripted__question", input: {} }], allowedTools: "mcp__scripted__question" },
  fields: { mcp_server_name: "scripted" },
  observe: ({ session }) => stopped(!session.sentToModel.includes("action=accept")),
  predict: ({ decision, fields }) => stopped(decision === "deny" || fields.action !== "accept"),
};

/**
 * `observe` reads the result off a real session, and `predict` off the engine's outcome.
 * `repeats` marks an event that fires again after a block.
 */
export const scenes = {
  PreToolUse: {
    ...touch,
    observe: (seen) => {
      if (seen.session.output.some(({ stop_reason }) => stop_reason === "tool_deferred")) return "deferred";
      return seen.turns < 2 ? "halted" : toolRan(seen);
    },
    predict: (outcome) =>
      outcome.decision === "defer" ? "deferred" : orHalted(outcome, rewriteOr(outcome, refusal(outcome))),
  },
  PermissionRequest: {
    ...touch,
    session: { ...touch.session, allowedTools: "Read" },
    observe: (seen) => (seen.turns < 2 ? "halted" : toolRan(seen)),
    predict: (outcome) => orHalted(outcome, rewriteOr(outcome, stopped(outcome.decision !== "allow"))),
  },
  PreSkillShellCommand: {
    files: { ".claude/skills/sk/SKILL.md": `---\ndescription: A skill\n---\n!\`${TOUCH}\`\n` },
    session: { turns: [{ tool: "Skill", input: { skill: "sk" } }], allowedTools: "Bash,Skill" },
    fields: touch.fields,
    observe: toolRan,
    predict: refusal,
  },
  PostToolUse: { ...touch, ...afterTool },
  PostToolUseFailure: { session: { turns: [bash("exit 3")] }, ...afterTool },
  PostToolBatch: {
    ...touch,
    ...afterTool,
    predict: (outcome) => orHalted(outcome, outcome.decision ? "halted" : "passed"),
  },
  UserPromptSubmit: beforePrompt,
  UserPromptExpansion: { ...beforePrompt, files: SKILL, session: { inputs: ["/sk"] }, fields: { command_name: "sk" } },
  Stop: { repeats: true, observe: ({ turns }) => stopped(turns > 1), predict: keepsWorking },
  SubagentStop: {
    repeats: true,
    session: {
      turns: [
        {
          tool: "Agent",
          input: { description: "Help", prompt: "Help", subagent_type: "general-purpose", run_in_background: false },
        },
      ],
      allowedTools: "Agent",
    },
    fields: { agent_type: "general-purpose" },
    observe: ({ turns }) => stopped(turns > 3),
    predict: keepsWorking,
  },
  TaskCreated: {
    session: { turns: [CREATE_TASK], env: TASKS },
    observe: ({ session }) => stopped(session.toolResults[0].isError),
    predict: refusal,
  },
  TaskCompleted: {
    session: { turns: [CREATE_TASK, { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } }], env: TASKS },
    observe: ({ session }) => stopped(!session.toolResults[1].text.startsWith("Updated")),
    predict: refusal,
  },
  PreCompact: {
    session: { inputs: ["go", "/compact"] },
    fields: { trigger: "manual" },
    observe: ({ session }) => stopped(!session.output.some(({ subtype }) => subtype === "compact_boundary")),
    predict: refusal,
  },
  PreModelSwitch: {
    session: { inputs: ["go", { subtype: "set_model", model: "claude-haiku-4-5" }, "again"] },
    fields: { to_model: "claude-haiku-4-5" },
    observe: ({ session }) => stopped(!session.requests.at(-1).body.model.includes("haiku")),
    predict: refusal,
  },
  WorktreeCreate: {
    reasonIsToolError: true,
    session: { turns: [ENTER_WORKTREE], allowedTools: "EnterWorktree" },
    observe: ({ session }) => stopped(session.toolResults[0].isError),
    predict: refusal,
  },
  WorktreeRemove: {
    session: {
      turns: [ENTER_WORKTREE, { tool: "ExitWorktree", input: { action: "remove", discard_changes: true } }],
      allowedTools: "EnterWorktree,ExitWorktree",
    },
    observe: ({ project }) => stopped(existsSync(`${project.home}/tree`)),
    predict: refusal,
  },
  Elicitation: question,
  ElicitationResult: {
    ...question,
    session: { ...question.session, answer: () => ({ action: "accept", content: {} }) },
    predict: ({ decision, fields }) => stopped(decision === "deny" || fields.action === "cancel"),
  },
  ConfigChange: {
    repeats: true,
    files: { [LOCAL]: "{}" },
    sessionIn: (project) => {
      const change = () => project.write({ [LOCAL]: JSON.stringify(on("Stop", { type: "command", command: TOUCH })) });
      const untilSeen = () =>
        expect.poll(() => project.has("../ran") || change(), { interval: 2500, timeout: 90_000 }).toBe(true);
      // Nothing announces that a change has been taken up, so it gets several turns to show.
      const chances = Array.from({ length: 8 }, () => [() => project.has("done") || setTimeout(300), "again"]);
      return { inputs: ["go", untilSeen, ...chances.flat()] };
    },
    fields: { source: "local_settings" },
    observe: toolRan,
    predict: refusal,
  },
  SessionStart: {
    session: { turns: [bash('echo "$TRACED"')] },
    fields: { source: "startup" },
    observe: () => "passed",
    predict: refusal,
  },
  SessionEnd: { fields: { reason: "other" }, observe: () => "passed", predict: refusal },
};
