import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { payload } from "@hooks/testing/vitest";

let calls = 0;

/** Files' times come from a clock that ticks every few milliseconds. */
export const tick = () => setTimeout(15);

/** Acts on a project and sends the events in the client's order. */
export class Agent {
  project;
  handler;
  fields;

  constructor(project, handler, fields = {}) {
    this.project = project;
    this.handler = handler;
    this.fields = { transcript_path: join(project.home, "session.jsonl"), ...fields };
  }

  subagent(agent_id) {
    return new Agent(this.project, this.handler, { agent_id, agent_type: "helper" });
  }

  send(event, fields = {}) {
    return this.project.dispatch(this.handler, payload(event, { ...this.fields, ...fields }));
  }

  async prompt() {
    await tick();
    await this.send("UserPromptSubmit");
    return this;
  }

  stop(fields = {}) {
    return this.send(this.fields.agent_id ? "SubagentStop" : "Stop", { stop_hook_active: false, ...fields });
  }

  async announce(name) {
    const tool_input = { file_path: this.project.path(name), content: "" };
    await this.send("PreToolUse", { tool_name: "Write", tool_input });
  }

  batch(names, tool_response = "done") {
    const call = (file_path) => ({ tool_name: "Write", tool_input: { file_path }, tool_use_id: "w", tool_response });
    return this.send("PostToolBatch", { tool_calls: names.map(call) });
  }

  async write(files) {
    for (const [name, content] of Object.entries(files)) {
      await this.announce(name);
      this.project.write({ [name]: content });
    }
    return this.batch(Object.keys(files));
  }

  async bash(command, input = {}) {
    const id = `toolu_${++calls}`;
    const { agent_id, transcript_path } = this.fields;
    const transcript = agent_id
      ? join(this.project.home, `session/subagents/agent-${agent_id}.jsonl`)
      : transcript_path;
    await tick();
    mkdirSync(dirname(transcript), { recursive: true });
    const call = { type: "tool_use", id, name: "Bash", input: { command } };
    const line = { message: { content: [call] }, timestamp: new Date() };
    appendFileSync(transcript, `${JSON.stringify(line)}\n`);
    await tick();
    execFileSync("sh", ["-c", command], { cwd: this.project.directory, env: this.project.env, stdio: "pipe" });
    const tool_calls = [{ tool_name: "Bash", tool_input: { command, ...input }, tool_use_id: id }];
    const result = await this.send("PostToolBatch", { tool_calls });
    await tick();
    return result;
  }
}
