import { expect, test } from "vitest";
import { bash, runSession } from "../support/client/session.ts";
import { tick } from "./agent.ts";
import { BIOME, projectWith, runs } from "./setup.ts";

async function wired(files) {
  const project = projectWith(["biome"], { ...BIOME, ...files });
  await project.useHandlers("lint()", 'import lint from "@hooks/lint-on-write";');
  return project;
}

const read = (file_path) => ({ tool: "Read", input: { file_path } });
const edit = (old_string, new_string) => ({ tool: "Edit", input: { file_path: "a.js", old_string, new_string } });

test("three parallel edits all land, are formatted once, and the turn goes on", async () => {
  const project = await wired({ "a.js": "a( 1 )\nb( 1 )\nc( 1 )\n" });
  const edits = [edit("a( 1 )", "a( 2 )"), edit("b( 1 )", "debugger"), edit("c( 1 )", "c( 2 )")];
  const session = await runSession(project, { turns: [read("a.js"), edits, edit("c(2);", "c(3);")] });
  expect(session.toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(project.read("a.js")).toBe("a(2);\ndebugger;\nc(3);\n");
  expect(session.sentToModel.match(/a\.js:2:1 lint\/suspicious\/noDebugger: /g)).toHaveLength(1);
  // A format and a lint for each batch, and one look at the earlier text.
  expect(runs(project)).toHaveLength(5);

  const { hooks } = project.settings();
  expect(Object.keys(hooks).sort().join()).toBe(
    "PostToolBatch,PreToolUse,SessionEnd,SessionStart,Stop,UserPromptSubmit",
  );
  expect(hooks.PreToolUse[0].matcher).toBe("Write|Edit");
  expect(JSON.stringify(hooks)).not.toContain("async");
});

test("Stop sends back held findings and those of sed, and leaves what the user typed meanwhile", async () => {
  const project = await wired({ "a.js": "f(1);\n", "mine.js": "" });
  const write = { tool: "Write", input: { file_path: "b.js", content: 'import x from "x";\n' } };
  const whileThinking = async () => {
    await tick();
    project.write({ "mine.js": "debugger" });
    await tick();
    return bash("sed -i 's/f(1)/debugger/' a.js");
  };
  const { requests, sentToModel } = await runSession(project, { turns: [write, whileThinking, "finished"] });
  expect(JSON.stringify(requests.at(-2).body.messages)).not.toContain("lint-on-write");
  expect(sentToModel).toMatch(/2 new findings.*a\.js:1:1 .*b\.js:1:8 /);
  expect(project.read("mine.js")).toBe("debugger");
});

test("a subagent's command is told from the user's typing too", async () => {
  const project = await wired({ "a.js": "f(1);\n", "mine.js": "" });
  const agent = {
    tool: "Agent",
    input: { description: "d", prompt: "p", subagent_type: "general-purpose", run_in_background: false },
  };
  const whileThinking = async () => {
    project.write({ "mine.js": "debugger" });
    await tick();
    return bash("echo debugger >> a.js");
  };
  const turns = [agent, whileThinking, "sub done", "finished"];
  const { sentToModel } = await runSession(project, { turns, allowedTools: "Agent,Bash" });
  expect(sentToModel).toMatch(/1 new finding.*a\.js:2:1 /);
  expect(project.read("mine.js")).toBe("debugger");
});
