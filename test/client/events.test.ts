import { expect, test } from "vitest";
import { bash, runSession } from "../support/client/session.ts";
import { Project } from "../support/project.ts";

async function projectWith(...listeners) {
  const project = Project.create();
  const handlers = listeners.map((on, index) => `core.defineHandler({ name: "h${index}", on: { ${on} } })()`);
  await project.useHandlers(handlers.join(), 'import * as fs from "node:fs";');
  return project;
}

test("context reaches the model, and a rewritten input is what runs", async () => {
  const project = await projectWith(`
    SessionStart: { run: () => core.context("from-start") },
    PreToolUse: { matcher: "Bash", run: () => core.rewriteInput({ command: "echo rewritten" }) },
    PostToolBatch: { run: () => core.context("from-batch") }`);
  const { toolResults, sentToModel } = await runSession(project, { turns: [bash("echo original")] });
  expect(toolResults[0].text).toMatch(/^rewritten/);
  expect(sentToModel).toMatch(/from-start.*from-batch/);
});

test("PermissionRequest's decision object allows and denies", async () => {
  const project = await projectWith(
    'PermissionRequest: { matcher: "Bash", run: (event) => (event.tool_input.command === "touch yes" ? core.allow() : core.deny("not that")) }',
  );
  const { toolResults } = await runSession(project, {
    turns: [bash("touch yes"), bash("touch no")],
    allowedTools: "Read",
  });
  expect([project.has("yes"), project.has("no"), toolResults[1].text]).toEqual([
    true,
    false,
    expect.stringContaining("not that"),
  ]);
});

test("WorktreeCreate's path becomes the working directory", async () => {
  const project = await projectWith(`WorktreeCreate: { run(event, ctx) {
    console.log("noise");
    const path = ctx.env.HOME + "/tree " + event.name;
    fs.mkdirSync(path);
    return core.worktree(path);
  } }`);
  const turns = [{ tool: "EnterWorktree", input: { name: "feat" } }, bash("pwd")];
  const { toolResults } = await runSession(project, { turns, allowedTools: "Bash,EnterWorktree" });
  expect(toolResults[1].text).toContain(`${project.home}/tree feat`);
});

test("TaskCompleted, which blocks only by exit code, is blocked", async () => {
  const project = await projectWith('TaskCompleted: { run: () => core.deny("tests first") }');
  const turns = [
    { tool: "TaskCreate", input: { subject: "Do it", description: "All of it" } },
    { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
  ];
  const { toolResults } = await runSession(project, {
    turns,
    env: { CLAUDE_CODE_ENABLE_TASKS: "1", CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" },
  });
  expect(toolResults[1].text).toContain("tests first");
});

test("a denied prompt never reaches the model", async () => {
  const project = await projectWith('UserPromptSubmit: { run: () => core.deny("no") }');
  expect((await runSession(project)).requests).toEqual([]);
});

test("a united FileChanged matcher still watches the named file", async () => {
  const record = (name) => `run: (_, ctx) => fs.writeFileSync(ctx.cwd + "/${name}", "")`;
  const project = await projectWith(
    `FileChanged: { matcher: "data.csv", ${record("named")} }`,
    `FileChanged: { ${record("any")} }`,
  );
  const untilSeen = () =>
    expect
      .poll(() => (project.has("named") && project.has("any")) || project.write({ "data.csv": String(Date.now()) }), {
        interval: 1500,
        timeout: 60_000,
      })
      .toBe(true);
  project.write({ "data.csv": "" });
  await runSession(project, { inputs: ["go", untilSeen] });
});
