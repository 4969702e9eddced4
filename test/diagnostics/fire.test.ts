import { expect, onTestFinished, test } from "vitest";
import { startMockApi } from "../support/client/mock-api.ts";
import { clientEnv } from "../support/client/session.ts";
import { captured } from "../support/payloads.ts";
import { bareProject, command, group, inspect, inspectJson, SETTINGS, settingsOf } from "./support.ts";

const ESCAPE = "\u001b";
const withHooks = (hooks, files = {}) => bareProject({ [SETTINGS]: settingsOf(hooks), ...files });
const fire = (project, ...args) => inspectJson(project, ["fire", ...args]);

test("shows what ran, what did not and why, and never runs the call", async () => {
  const project = withHooks({
    PreToolUse: [
      group("Bash", command("echo not now >&2; exit 2"), command("cat", { if: "Bash(git *)" }), {
        type: "prompt",
        prompt: "Safe?",
      }),
      group("Edit", command("cat")),
    ],
  });
  const { stdout, exitCode } = await inspect(project, ["fire", "PreToolUse", "--command", "touch made"]);
  expect(stdout.replace(/\d+ ms/, "N ms")).toMatchInlineSnapshot(`
    "PreToolUse Bash: touch made

    Ran
      command echo not now >&2; exit 2  project, .claude/settings.json:7
        deny (N ms, exit 2)
        why: not now

    Did not run
      command cat  project, .claude/settings.json:11
        skipped: the rule Bash(git *) does not match this call
      prompt Safe?  project, .claude/settings.json:16
        skipped: it would call a model. --models allows that
      command cat  project, .claude/settings.json:25
        skipped: the matcher "Edit" does not match "Bash"

    Claude Code would block the tool call.
      why: not now"
  `);
  expect([exitCode, project.has("made")]).toEqual([0, false]);
});

test("--expect checks our guard, and its decision is in the log", async () => {
  const project = bareProject();
  await project.useHandlers("rmGuard()", 'import rmGuard from "@hooks/rm-guard";');
  const check = async (text, result) =>
    (await fire(project, "PreToolUse", "--command", text, "--expect", result)).exitCode;
  expect([await check("rm -rf ~", "deny"), await check("ls", "deny"), await check("ls", "pass")]).toEqual([0, 1, 0]);
  expect((await project.mustRun("log")).stdout).toMatch(
    /^\S+ \S+ {2}deny {2}rm-guard {2}Bash: rm -rf ~ .*from hooks fire\)\n.*home directory/,
  );
});

test("takes a saved payload from a file or stdin, and makes up the rest of a partial one", async () => {
  const saved = captured("PostToolUse.Edit");
  const project = withHooks(
    { PostToolUse: [{ hooks: [command("cat > seen.json")] }] },
    { "saved.json": `\ufeff${JSON.stringify(saved)}\r\n` },
  );
  await fire(project, "PostToolUse", "--payload", "saved.json");
  expect(JSON.parse(project.read("seen.json"))).toEqual({
    ...saved,
    cwd: project.directory,
    session_id: expect.any(String),
  });

  const args = ["fire", "PostToolUse", "--payload", "-", "--file", "é b.ts", "--set", "tool_input.limit=5"];
  await inspect(project, args, { input: '{"tool_name":"Read"}' });
  expect(JSON.parse(project.read("seen.json"))).toMatchObject({
    tool_name: "Read",
    tool_input: { file_path: project.path("é b.ts"), limit: 5 },
    tool_use_id: expect.any(String),
  });
});

test.each([
  [["PreTooluse"], 'Did you mean "PreToolUse"?'],
  [["Stop", "--command", "ls"], "Stop has no use for --command"],
  [["Stop", "--payload", "stop.json"], "There is no file"],
  [["Stop", "--payload", "other.json"], 'This payload is for "Setup"'],
  [["Stop", "--payload", "broken.json"], "broken.json:1:"],
  [["Stop", "--set", "nothing"], "field=value"],
])("refuses %j", async (args, message) => {
  const project = bareProject({ "other.json": '{"hook_event_name":"Setup"}', "broken.json": "{," });
  expect(await fire(project, ...args)).toEqual({ exitCode: 1, error: expect.stringContaining(message) });
});

test("calls a model only with --models", async () => {
  const api = await startMockApi({ respond: () => '{"ok":false,"reason":"Tests are missing"}' });
  onTestFinished(api.close);
  const project = withHooks({
    Stop: [{ hooks: [{ type: "prompt", prompt: "Done? \\$5 $ARGUMENTS", model: "my-model" }] }],
  });
  Object.assign(project.env, clientEnv(api.url));
  expect([(await fire(project, "Stop")).hooks[0].skip.kind, api.requests]).toEqual(["models", []]);
  expect(await fire(project, "Stop", "--models")).toMatchObject({ result: "deny", effect: "keep Claude working" });
  expect(api.requests[0].body).toMatchObject({
    model: "my-model",
    messages: [{ content: expect.stringMatching(/^Done\? \$5 \{.*"Stop"/) }],
  });
});

test("an interactive session needs a trusted folder", async () => {
  const project = withHooks({ Stop: [{ hooks: [command("exit 2")] }] });
  expect((await fire(project, "Stop", "--interactive")).hooks[0].skip.why).toContain("trust");
  project.write({
    "../.claude.json": JSON.stringify({ projects: { [project.directory]: { hasTrustDialogAccepted: true } } }),
  });
  expect((await fire(project, "Stop", "--interactive")).result).toBe("deny");
});

test("colour is ours alone, and NO_COLOR turns it off", async () => {
  const project = withHooks({ Stop: [{ hooks: [command("printf '\\033]0;title\\007' >&2; exit 2")] }] });
  for (const args of [["fire", "Stop"], ["doctor"]]) {
    const coloured = await inspect(project, args, { env: { FORCE_COLOR: "1" } });
    expect([coloured.stdout.includes(`${ESCAPE}[`), coloured.stdout.includes(`${ESCAPE}]`)]).toEqual([true, false]);
    expect((await inspect(project, args, { env: { FORCE_COLOR: "1", NO_COLOR: "1" } })).stdout).not.toContain(ESCAPE);
  }
});
