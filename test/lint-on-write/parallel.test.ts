import { expect, test } from "vitest";
import { BIOME, runs, script, start, told } from "./setup.ts";

test("an edit waits for a formatter that has already read the file", async () => {
  const slow = { name: "slow", extensions: [".txt"], configs: [".gitignore"], format: { args: [] } };
  const { project, claude } = await start([], {}, { tools: [slow] });
  const body = 'text=$(tr a-z A-Z < "$1"); touch "$HOME/read"; sleep 0.5; echo "$text" > "$1"';
  script(project, "node_modules/.bin/slow", body);
  const first = claude.write({ "a.txt": "one\n" });
  await expect.poll(() => project.has("../read"), { timeout: 60_000 }).toBe(true);
  const helper = claude.subagent("a1");
  await helper.announce("a.txt");
  project.write({ "a.txt": `${project.read("a.txt")}two\n` });
  await Promise.all([first, helper.batch(["a.txt"])]);
  expect(project.read("a.txt")).toBe("ONE\nTWO\n");
});

test("a file is not formatted under an agent that is about to edit it", async () => {
  const { project, claude } = await start(["biome"], BIOME);
  const helper = claude.subagent("a1");
  await helper.announce("a.js");
  expect(await claude.write({ "a.js": "debugger" })).toBeSilent();
  expect([project.read("a.js"), runs(project)]).toEqual(["debugger", []]);
  expect(told(await helper.batch(["a.js"]))).toHaveLength(1);
  expect(project.read("a.js")).toBe("debugger;\n");
});

test("batches that arrive together report a finding once", async () => {
  const { project, claude } = await start(["biome"], BIOME);
  const agents = ["a1", "a2", "a3"].map((id) => claude.subagent(id));
  for (const agent of agents) await agent.announce("a.js");
  project.write({ "a.js": "debugger" });
  const results = await Promise.all(agents.map((agent) => agent.batch(["a.js"])));
  expect([results.flatMap(told).length, project.read("a.js")]).toEqual([1, "debugger;\n"]);
});

test("the unused code of a subagent that is still at work is held", async () => {
  const { claude } = await start(["biome"], BIOME);
  await claude.subagent("a1").write({ "a.js": 'import a from "a";\n' });
  const background_tasks = [{ id: "a1", type: "subagent", status: "running", description: "" }];
  expect(await claude.stop({ background_tasks })).toBeSilent();
  await claude.prompt();
  expect(told(await claude.stop())).toHaveLength(1);
});
