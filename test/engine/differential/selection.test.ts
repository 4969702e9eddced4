import { describe, test } from "vitest";
import { bash } from "../../support/client/session.ts";
import { compare, PROJECT } from "./compare.ts";
import { MCP_SERVER, matching, on, sh } from "./hooks.ts";

// A last hook refuses each call, so that no command here ever runs.
const REFUSE = { type: "command", command: "exit 2" };

/** Gives each item a hook of its own, and pins the items whose hooks run. */
function compareCall(call, items, groupFor, ran, files = {}) {
  const groups = items.map((item, index) => groupFor(item, `h${index}`));
  return compare(
    "PreToolUse",
    "blocked",
    { [PROJECT]: on("PreToolUse", ...groups, REFUSE), ...files },
    {
      session: { turns: [call] },
      fields: { tool_name: call.tool, tool_input: call.input },
      observe: () => "blocked",
      ran: ran?.map((item) => `h${items.indexOf(item)}`).sort(),
    },
  );
}

describe("matchers", () => {
  const byMatcher = (matcher, id) => matching(matcher, sh(id));

  test("on Bash", () => {
    const hits = ["", "*", "Bash", "Edit|Bash", "Edit, Bash", " Bash ", "^Ba", "as.", ".*"];
    return compareCall(bash("true"), [...hits, "bash", "Bas", "Edit Bash", "(", "*sh", "Bash(true)"], byMatcher, hits);
  });

  test("on an MCP tool", () => {
    const hits = ["mcp__scripted__.*", "mcp__scripted__hook", "mcp__.*", "mcp__scripted__*"];
    const files = { ".mcp.json": { mcpServers: { scripted: MCP_SERVER } } };
    return compareCall(
      { tool: "mcp__scripted__hook", input: {} },
      [...hits, "mcp__scripted", "hook"],
      byMatcher,
      hits,
      files,
    );
  });

  test("by a tool's former name", () => {
    const hits = ["Agent", "Task", "^Task$"];
    return compareCall(
      { tool: "Agent", input: { description: "Help", prompt: "Help" } },
      [...hits, "Tas"],
      byMatcher,
      hits,
    );
  });

  test.each([
    ["Stop", "passed", ["anything"], []],
    ["PreSkillShellCommand", "passed", ["Bash"], ["sk"]],
    ["SessionStart", "passed", ["startup"], ["resume"]],
    ["SessionEnd", "passed", ["other"], ["clear"]],
    ["UserPromptExpansion", "passed", ["sk"], ["other"]],
    ["PreCompact", "passed", ["manual"], ["auto"]],
    ["PreModelSwitch", "passed", ["claude-haiku-4-5"], ["haiku"]],
  ])("on %s", (event, expected, hits, misses) => {
    const groups = [...hits, ...misses].map((matcher) => matching(matcher, sh(matcher)));
    return compare(event, expected, { [PROJECT]: on(event, ...groups) }, { ran: hits });
  });
});

describe("if rules", () => {
  const byRule = (rule, id) => sh(id, ":", { if: rule });
  const bashRules = [
    "Bash",
    "Bash(*)",
    "Edit",
    "Bash(git *)",
    "Bash(git:*)",
    "Bash(git push *)",
    "Bash(git push)",
    "Bash(git*)",
    "Bash(* main)",
    "Bash(cat *)",
  ];

  test.each([
    "git",
    "git push",
    "git  push origin main",
    "gitk",
    "FOO=bar git push",
    "true && git push | cat",
    "true; git status &",
    "(cd a; git push)",
    "if true; then git push; fi",
    "for x in a b; do cat $x; done",
    "echo $(git push)",
    "echo `date`",
    "echo before $(date) after",
    'echo "$(cat a)"',
    "echo $HOME",
    "echo '$HOME git push'",
    "$TOOL git push",
    '"git" "push"',
    "/usr/bin/git push",
    "bash -c 'git push'",
    "timeout 5 git push",
    "env A=1 git push",
    "xargs git push",
    "git push > out 2>&1",
    "cat <<EOF\ngit push\nEOF",
    "ls *.ts # git push",
    "diff <(git show) a",
    "echo 'unclosed",
    "git push 'unclosed",
    "{ echo a; }",
    "while false; do echo a; done",
    "case a in a) echo a;; esac",
    "f() { echo a; }",
    "for x in a b; do echo a; done",
    "cat <<'EOF'\ngit push\nEOF",
    "echo $OTHER",
    'echo "${OTHER:-a}"',
    "nice -n 5 nohup git push",
    "command git push",
    "sudo git push",
    "A=1",
    "[[ -f a ]] && echo $((1 + 1))",
    "echo {a,b}",
  ])("on %j", (command) => compareCall(bash(command), bashRules, byRule));

  const fileRules = [
    "*.ts",
    "src/**",
    "**/src/**",
    "src/*.ts",
    "./src/a.ts",
    "/src/**",
    "a.ts",
    "src",
    "src/",
    "~/app/src/**",
    "//**/a.ts",
    "**/*.{ts,js}",
    "*.TS",
    ".*",
    "*app/src*",
  ].map((pattern) => `Write(${pattern})`);

  test.each(["a.ts", "src/a.ts", "src/deep/a.ts", "lib/src/a.js", ".env", "../outside/a.ts"])(
    "on writing %s",
    (file_path) =>
      compareCall({ tool: "Write", input: { file_path, content: "" } }, [...fileRules, "Edit(*.ts)", "Write"], byRule),
  );

  test.each([
    [
      { tool: "Agent", input: { description: "Help", prompt: "Help", subagent_type: "Explore" } },
      ["Agent", "Task", "Agent(Explore)", "Agent(Plan)"],
    ],
    [{ tool: "Skill", input: { skill: "init" } }, ["Skill(init)", "Skill(other)", "Skill(init *)"]],
    [{ tool: "mcp__scripted__hook", input: {} }, ["mcp__scripted", "mcp__scripted__*", "mcp__scripted__hook"]],
  ])("on another tool: %#", (call, rules) =>
    compareCall(call, rules, byRule, undefined, { ".mcp.json": { mcpServers: { scripted: MCP_SERVER } } }),
  );

  test("on an event without tools", () =>
    compare("Stop", "passed", { [PROJECT]: on("Stop", sh("a", ":", { if: "Bash" }), sh("b")) }, { ran: ["b"] }));
});
