import type { Options } from "@anthropic-ai/claude-agent-sdk";
import recommended from "@hooks/preset-recommended";
import { agentSdkHooks } from "@hooks/runner/agent-sdk";
import { payload } from "@hooks/testing";

export const options: Options = { hooks: agentSdkHooks({ extends: [recommended] }) };

export const command: string = payload("PreToolUse").tool_input.command;
export const content: string = payload("PostToolUse", { tool_name: "Write", tool_input: { file_path: "a" } })
  .tool_response.content;
payload("PreToolUse", { tool_name: "mcp__tracker__close", tool_input: { id: 1 } });
payload("PostToolBatch", { tool_calls: [{ tool_name: "Edit" }] });

// @ts-expect-error Write has no command
payload("PreToolUse", { tool_name: "Write", tool_input: { command: "ls" } });
// @ts-expect-error Stop has no prompt
payload("Stop", { prompt: "go" });
// @ts-expect-error there is no such event
payload("Start");
