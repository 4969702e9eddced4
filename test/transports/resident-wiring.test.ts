import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { bareProject, inspectJson, SETTINGS } from "../diagnostics/support.ts";
import { Project } from "../support/project.ts";
import { CONFIG, configOf, guardSaying, synced } from "./support.ts";

const RUNNER = ".claude/hooks/runner";

test("the user's own servers keep their bytes, and remove --all restores every file", async () => {
  const project = Project.create({
    ".mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"café": { "command": "x" }\r\n\t}\r\n}',
    [SETTINGS]: '{ "enabledMcpjsonServers": ["café"] }\n',
  });
  const before = project.snapshot();
  expect((await project.mustRun("init", "--resident")).stdout).toMatch(/ {2}\.mcp\.json\n.*Restart any/s);
  expect(project.read(".mcp.json")).toMatch(/"café": { "command": "x" },\r\n\t\t"hooks-runner": {\r\n/);
  const { hooks, enabledMcpjsonServers } = project.settings();
  expect(enabledMcpjsonServers).toEqual(["café", "hooks-runner"]);
  expect(hooks.PreToolUse[0].hooks).toMatchObject([{ type: "mcp_tool", onFailure: "block" }]);
  const commands = Object.keys(hooks).filter((event) => hooks[event][0].hooks[0].type === "command");
  expect(commands).toEqual(["SessionStart", "CwdChanged", "FileChanged", "SessionEnd"]);
  await project.mustRun("sync", "--check");
  await project.mustRun("remove", "--all");
  expect(project.snapshot()).toEqual(before);
});

test("turning it off leaves what a plain sync makes, and the command hook holds no server", async () => {
  const files = { "apps/web/a": "" };
  const late = '{ name: "late", on: { Stop: { async: true, run() {} } } }';
  const fields = (resident) => `resident: ${resident}, launchDirs: ["apps/*"]`;
  const [project, plain] = await Promise.all(
    [true, false].map((on) => synced([guardSaying("no"), late], fields(on), files)),
  );
  expect(project.settings().hooks.Stop[0].hooks).toMatchObject([{ type: "command", async: true }]);
  expect(/jsonrpc|node:(worker_threads|http)"/.test(project.read(`${RUNNER}/handlers.cjs`))).toBe(false);
  expect(Object.values(project.snapshot()).join()).not.toContain(project.home);

  await project.mustRun("plugin", "--out", "../plugin");
  expect(
    Object.entries(project.snapshot("../plugin"))
      .filter(([, text]) => /jsonrpc|node:http"/.test(text))
      .map(([name]) => name),
  ).toEqual([]);
  expect(project.read("../plugin/hooks/hooks.json")).not.toContain("mcp_tool");

  project.write({ [CONFIG]: plain.read(CONFIG) });
  await project.mustRun("sync");
  expect(project.snapshot()).toEqual(plain.snapshot());
});

test.each([
  [{ ".mcp.json": '{ "mcpServers": {}, }' }, ".mcp.json:1:19: JSON has no trailing commas"],
  [{ ".mcp.json": '{ "mcpServers": [] }' }, "mcpServers has to be an object"],
  [{ ".mcp.json": '{ "mcpServers": { "hooks-runner": { "command": "mine" } } }' }, "Rename this server"],
  [{ ".gitignore": ".mcp.json\n" }, "Git ignores .mcp.json"],
  [{ [SETTINGS]: '{ "enabledMcpjsonServers": true }' }, "has to be an array"],
])("%j is refused, and nothing is written", async (files, message) => {
  const project = Project.create(files);
  const before = project.snapshot();
  expect(await project.hooks("init", "--resident")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
  expect(project.snapshot()).toEqual(before);
});

test("a user's own config cannot be resident", async () => {
  const project = Project.create();
  expect((await project.hooks("init", "--user", "--resident")).stderr).toContain("resident mode is for projects");
  expect(readdirSync(project.home)).not.toContain(".mcp.json");
});

test("a plain sync leaves alone a broken .mcp.json, and an event that is null", async () => {
  const project = Project.create({
    ".mcp.json": "{,",
    [SETTINGS]: '{ "hooks": { "PermissionRequest": null } }',
    [CONFIG]: configOf([guardSaying("no")], ""),
  });
  await project.mustRun("sync");
  expect([project.read(".mcp.json"), project.settings().hooks.PermissionRequest]).toEqual(["{,", null]);
});

test("doctor sends its canaries through the server, and finds what keeps it from starting", async () => {
  const project = bareProject();
  await project.mustRun("init", "--resident");
  const { findings, canaries } = await inspectJson(project, ["doctor"]);
  expect([findings, canaries.map(({ stopped }) => stopped)]).toEqual([[], [true, true, true]]);

  const intact = { ...project.snapshot(), ".claude/settings.local.json": "{}" };
  const after = async (files, removed) => {
    project.write({ ...intact, ...files });
    if (removed) rmSync(project.path(removed));
    return [...new Set((await inspectJson(project, ["doctor"])).findings.map(({ code }) => code))].sort();
  };
  expect(await after({}, ".mcp.json")).toEqual(["stale-runner", "unknown-server"]);
  expect(await after({}, `${RUNNER}/resident.cjs`)).toEqual(["missing-script", "stale-runner"]);
  expect(await after({ [`${RUNNER}/resident-server.cjs`]: "<<<<<<<" })).toEqual(["canary", "stale-runner"]);
  expect(await after({ ".claude/settings.local.json": '{ "disabledMcpjsonServers": ["hooks-runner"] }' })).toEqual([
    "resident-refused",
  ]);
  expect(await after({ "../managed-mcp.json": '{ "mcpServers": {} }' })).toEqual(["resident-refused"]);
}, 180_000);
