import { expect, test } from "vitest";
import { bareProject, command, group, inspect, SETTINGS, settingsOf } from "./support.ts";

test("lists everyone's hooks by event, with their type and source", async () => {
  const project = bareProject({
    [SETTINGS]: settingsOf({ Stop: [{ hooks: [{ type: "prompt", prompt: "Done?" }] }] }),
    "../.claude/settings.json": settingsOf({
      PreToolUse: [group("Bash", { type: "http", url: "http://127.0.0.1/check", headers: { Key: "hunter2" } })],
    }),
    ".claude/skills/ship/SKILL.md":
      "---\r\nhooks:\r\n  Stop:\r\n    - hooks:\r\n        - type: command\r\n          command: make\r\n---\r\n",
    ".claude/settings.local.json": settingsOf({ PreToolUse: [group("Edit", command("cat"), { type: "command" })] }),
  });
  const { stdout } = await inspect(project, ["list", "--all", "--json"]);
  expect(JSON.parse(stdout).hooks).toMatchObject([
    { event: "PreToolUse", type: "http", source: "user", matcher: "Bash", line: 7 },
    { event: "PreToolUse", type: "command", source: "local", off: expect.stringContaining("voids") },
    { event: "Stop", type: "prompt", source: "project", target: "Done?" },
    { event: "Stop", type: "command", source: "skill", name: "ship", line: 5 },
  ]);
  expect(stdout).not.toContain("hunter2");
});
