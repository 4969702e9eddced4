import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../support/project.ts";

const SETTINGS = ".claude/settings.json";
const theirs = { type: "command", command: "./their-hook.sh" };
const existing = {
  env: { CAFÉ: "é" },
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [theirs] }], Later: 3 },
  model: "opus",
};

test.each([
  ["two spaces", `${JSON.stringify(existing, null, 2)}\n`],
  ["tabs, CRLF and a byte-order mark", `\ufeff${JSON.stringify(existing, null, "\t").replaceAll("\n", "\r\n")}`],
  ["one line", JSON.stringify(existing)],
  ["no hooks and odd spacing", '{\n    "permissions" : { "allow": ["Bash(ls)"] },\n    "n": 1.0\n}\n'],
])("settings with %s gain our entries, and get every byte back", async (_name, text) => {
  const project = Project.create({ [SETTINGS]: text });
  await project.mustRun("init");
  const wired = project.read(SETTINGS);
  expect(JSON.parse(wired.replace("\ufeff", "")).hooks.PreToolUse.at(-1).hooks[0].onFailure).toBe("block");
  if (text.includes("\r\n")) expect(wired).not.toMatch(/[^\r]\n|\n /);
  await project.mustRun("sync");
  expect(project.read(SETTINGS)).toBe(wired);
  await project.mustRun("remove", "--all");
  expect(project.snapshot()).toEqual({ [SETTINGS]: text });
});

test.each([
  ['{\n  "model": "opus",\n}', /settings\.json:2:18: JSON has no trailing commas/],
  ["{\n  // mine\n}", /settings\.json:2:3: JSON has no comments/],
  ["", /settings\.json:1:1: the file is empty/],
  ["[]", /expected a JSON object/],
  ['{"hooks": []}', /1:11: hooks has to be an object/],
  [
    '{"hooks": {"PreToolUse": [\n{"matcher": {}, "hooks": []}]}}',
    /2:13: hooks\.PreToolUse\[0\]\.matcher: expected string/,
  ],
  ['{"permissions": {"defaultMode": "yolo"}}', /permissions\.defaultMode/],
  [Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
])("settings that Claude Code would ignore are refused untouched (%#)", async (text, message) => {
  const project = Project.create({ [SETTINGS]: text });
  const before = project.snapshot();
  expect(await project.hooks("init")).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
  expect(project.snapshot()).toEqual(before);
});

test("a link into dotfiles stays a link, and its target keeps its mode", async () => {
  const project = Project.create({ "dotfiles/settings.json": "{}\n" });
  chmodSync(project.path("dotfiles/settings.json"), 0o600);
  mkdirSync(project.path(".claude"));
  symlinkSync("../dotfiles/settings.json", project.path(SETTINGS));
  await project.mustRun("init");
  expect(lstatSync(project.path(SETTINGS)).isSymbolicLink()).toBe(true);
  expect(statSync(project.path("dotfiles/settings.json")).mode & 0o777).toBe(0o600);
  expect(project.read("dotfiles/settings.json")).toContain("run.cjs");
});

test("our entry is found by its command line, also in a group shared with another hook", async () => {
  const project = Project.create();
  await project.mustRun("init");
  const settings = project.settings();
  const ours = structuredClone(settings.hooks.PreToolUse[0]);
  settings.hooks.PreToolUse[0].hooks.push(theirs);
  project.write({ [SETTINGS]: JSON.stringify(settings) });
  expect((await project.hooks("sync", "--check")).exitCode).toBe(1);
  await project.mustRun("sync");
  expect(project.settings().hooks.PreToolUse).toEqual([{ matcher: ours.matcher, hooks: [theirs] }, ours]);
});

test("each event gets one entry, plus one for background handlers, as narrow as they allow", async () => {
  const project = Project.create();
  await project.useHandlers(`
    core.defineHandler({ name: "a", guard: true, on: { PreToolUse: { matcher: "Bash", timeout: 3, run() {} }, Stop: { run() {} } } })(),
    core.defineHandler({ name: "b", on: { PreToolUse: { matcher: "Edit|Bash", timeout: 1, run() {} } } })(),
    core.defineHandler({ name: "c", on: { PreToolUse: { matcher: "Read", async: true, timeout: 60, run() {} } } })()`);
  const entry = (args, more) => [
    {
      type: "command",
      command: "node",
      args: ["${CLAUDE_PROJECT_DIR}/.claude/hooks/runner/run.cjs", ...args],
      ...more,
    },
  ];
  expect(project.settings().hooks).toEqual({
    SessionStart: [{ matcher: "startup|resume", hooks: entry(["SessionStart"], { timeout: 12 }) }],
    PreToolUse: [
      { matcher: "Bash|Edit", hooks: entry(["PreToolUse"], { timeout: 6, onFailure: "block" }) },
      { matcher: "Read", hooks: entry(["PreToolUse", "--background"], { timeout: 62, async: true }) },
    ],
    Stop: [{ hooks: entry(["Stop"], { timeout: 12 }) }],
  });
  await project.useHandlers("");
  expect(project.has(SETTINGS)).toBe(false);
});
