import { once } from "node:events";
import { chmodSync } from "node:fs";
import { describe, test } from "vitest";
import { canOverlayEtc, spawnIsolated } from "../../support/client/isolation.ts";
import { bash, CLAUDE, clientEnv } from "../../support/client/session.ts";
import { compare, MANAGED, PROJECT, USER } from "./compare.ts";
import { CLOSED, exec, HTTP, http, MCP_SERVER, matching, mcp, on, sh } from "./hooks.ts";
import { LOCAL } from "./scenes.ts";

const pre = (...hooks) => on("PreToolUse", ...hooks);
const named = (id, others = {}) => ({ ...pre(sh(id)), ...others });
const beside = (hooks) => ({ hooks: { ...pre(sh("project")).hooks, ...hooks } });
const everywhere = { [USER]: named("user"), [PROJECT]: named("project"), [LOCAL]: named("local") };
const plugin = (hooks, manifest = {}, root = "pl") => ({
  [`${root}/.claude-plugin/plugin.json`]: { name: "pl", ...manifest },
  [`${root}/hooks/hooks.json`]: hooks,
});
const withPlugin = { plugins: ["pl"] };
const userConfig = { word: { type: "string", title: "Word", description: "A word", default: "standard" } };
const chosen = { pluginConfigs: { "pl@inline": { options: { word: "chosen" } } } };
const frontmatter = (settings, head = "") =>
  `---\n${head}description: Use it: often\nhooks:\n  ${JSON.stringify(settings.hooks)}\n---\nText\n`;
const INVALID = { hooks: [{ type: "command" }] };

function putOnPath({ home, env }) {
  chmodSync(`${home}/bin/pwsh`, 0o755);
  env.PATH = `${home}/bin:${env.PATH}`;
}

// Each row: the situation, the hooks that run before one Bash call, the files, and how the client is started.
const rowsAgree = (rows, runner = test) =>
  runner.each(rows.map(([name, ...rest]) => ({ name, rest })))("$name", ({ rest: [ran, files, options] }) =>
    compare("PreToolUse", options?.expected ?? "passed", files, { ran, ...options }),
  );

describe("settings files", () =>
  rowsAgree([
    ["all apply", ["local", "project", "user"], everywhere],
    [
      "a duplicate runs once",
      ["a"],
      { [USER]: named("a"), [PROJECT]: pre(sh("a"), matching("Bash", sh("a", ":", { timeout: 9 }))) },
    ],
    ["a different rule makes no duplicate", ["a", "a"], { [PROJECT]: pre(sh("a"), sh("a", ":", { if: "Bash" })) }],
    [
      "a duplicate's onFailure, in the stronger file",
      undefined,
      { [USER]: pre(sh("a", "false")), [PROJECT]: pre(sh("a", "false", CLOSED)) },
      { expected: "blocked" },
    ],
    [
      "a duplicate's onFailure, in the weaker file",
      undefined,
      { [USER]: pre(sh("a", "false", CLOSED)), [PROJECT]: pre(sh("a", "false")) },
    ],
    ["disableAllHooks", [], { ...everywhere, [USER]: named("user", { disableAllHooks: true }) }],
    [
      "disableAllHooks of the project, against local false",
      ["project"],
      { [PROJECT]: named("project", { disableAllHooks: true }), [LOCAL]: { disableAllHooks: false } },
    ],
    [
      "disableAllHooks of the project, against the user's hooks",
      [],
      { [PROJECT]: named("project", { disableAllHooks: true }), [USER]: named("user") },
    ],
    [
      "disableAllHooks of the user, against local false",
      ["user"],
      { [USER]: named("user", { disableAllHooks: true }), [LOCAL]: { disableAllHooks: false } },
    ],
    [
      "disableAllHooks of the user, against the project's false",
      [],
      { [USER]: named("user", { disableAllHooks: true }), [PROJECT]: named("project", { disableAllHooks: false }) },
    ],
    [
      "allowManagedHooksOnly outside managed settings",
      ["project"],
      { [PROJECT]: named("project", { allowManagedHooksOnly: true }) },
    ],
    [
      "a trailing comma",
      ["local", "user"],
      { ...everywhere, [PROJECT]: JSON.stringify(named("project")).replace(/}$/, ",}") },
    ],
    [
      "a byte-order mark and CRLF",
      ["project"],
      { [PROJECT]: `\ufeff${JSON.stringify(named("project"), undefined, "\t").replaceAll("\n", "\r\n")}` },
    ],
    ["an empty file", ["user"], { [USER]: named("user"), [PROJECT]: "" }],
    [
      "UTF-16",
      ["project"],
      {},
      {
        prepare: (project) =>
          project.write({ [PROJECT]: Buffer.from(`\ufeff${JSON.stringify(named("project"))}`, "utf16le") }),
      },
    ],
    ["hooks that are null", [], { [USER]: named("user"), [PROJECT]: { hooks: null, disableAllHooks: true } }],
    ["hooks that are a list", [], { [USER]: named("user"), [PROJECT]: { hooks: [], disableAllHooks: true } }],
    [
      "how PowerShell is started",
      undefined,
      {
        [PROJECT]: pre({ type: "command", shell: "powershell", command: "a ${CLAUDE_PROJECT_DIR}" }),
        "../bin/pwsh": '#!/bin/sh\necho "$*" | head -n 1 >> "$HOME/ran"\n',
      },
      { prepare: putOnPath },
    ],
    ["an invalid permissions value", [], { [PROJECT]: named("project", { permissions: { allow: "Bash" } }) }],
    ["an invalid PreToolUse entry", ["user"], { [USER]: named("user"), [PROJECT]: pre(sh("project"), INVALID) }],
    ["an invalid PermissionRequest entry", [], { [PROJECT]: beside({ PermissionRequest: [INVALID] }) }],
    ["an invalid PreSkillShellCommand entry", [], { [PROJECT]: beside({ PreSkillShellCommand: [INVALID] }) }],
    ["an invalid Stop entry", ["project"], { [PROJECT]: beside({ Stop: [INVALID] }) }],
    ["an event that is null", ["project"], { [PROJECT]: beside({ PermissionRequest: null }) }],
    ["an unknown event", ["project"], { [PROJECT]: beside({ PreTooluse: [{ hooks: [sh("misspelt")] }] }) }],
    [
      "a void file's disableAllHooks",
      ["user"],
      { [USER]: named("user"), [PROJECT]: { ...pre(INVALID), disableAllHooks: true } },
    ],
    [
      "a start in a subdirectory",
      ["local", "sub", "sublocal", "user"],
      { ...everywhere, [`sub/${PROJECT}`]: named("sub"), [`sub/${LOCAL}`]: named("sublocal") },
      { launchIn: "sub" },
    ],
    [
      "env",
      ["set"],
      { [PROJECT]: { ...pre(sh('"$TRACED$OTEL_TRACED"')), env: { TRACED: "set" } } },
      { env: { OTEL_TRACED: "x" } },
    ],
    [
      "the exec form",
      ["~/app $HOME ${HOME} *"],
      { [PROJECT]: pre(exec("${CLAUDE_PROJECT_DIR}", "$HOME", "${HOME}", "*")) },
    ],
    [
      "a quoted placeholder in the shell form",
      ["${CLAUDE_PROJECT_DIR}"],
      { [PROJECT]: pre(sh("'${CLAUDE_PROJECT_DIR}'")) },
    ],
    [
      "a plugin's placeholder outside a plugin",
      [],
      { [PROJECT]: pre(exec("${CLAUDE_PLUGIN_ROOT}"), sh("${CLAUDE_PLUGIN_DATA}")) },
    ],
    ["no CLAUDE_ENV_FILE", ["none"], { [PROJECT]: pre(sh("${CLAUDE_ENV_FILE:-none}")) }],
    [
      "a child that outlives its hook",
      ["a"],
      { [PROJECT]: pre(sh("a", "sleep 8 & exit 2", { timeout: 4 })) },
      { expected: "blocked" },
    ],
    [
      "allowedEnvVars",
      ["http PreToolUse 1-1-"],
      { [PROJECT]: pre(http("", { headers: { "X-Traced": "$A-${A}-$B" }, allowedEnvVars: ["A"] })) },
      { env: { A: "1", B: "2" } },
    ],
    [
      "httpHookAllowedEnvVars",
      ["http PreToolUse 2"],
      {
        [PROJECT]: {
          ...pre(http("", { headers: { "X-Traced": "$A$B" }, allowedEnvVars: ["A", "B"] })),
          httpHookAllowedEnvVars: ["B"],
        },
      },
      { env: { A: "1", B: "2" } },
    ],
    [
      "allowedHttpHookUrls that cover it",
      ["http PreToolUse"],
      { [PROJECT]: { ...pre(http("")), allowedHttpHookUrls: [`${HTTP}/*`] } },
    ],
    ["allowedHttpHookUrls that do not", [], { [PROJECT]: { ...pre(http("")), allowedHttpHookUrls: [] } }],
    ["a disabled MCP server", [], { [PROJECT]: { ...pre(mcp("")), disabledMcpjsonServers: ["scripted"] } }],
    [
      "the user's MCP server",
      ["mcp"],
      { [PROJECT]: pre(mcp("", { server: "own" })), "../.claude.json": { mcpServers: { own: MCP_SERVER } } },
    ],
  ]));

describe("managed settings", () =>
  rowsAgree(
    [
      ["add to the others", ["local", "managed", "project", "user"], { ...everywhere, [MANAGED]: named("managed") }],
      [
        "take drop-in files",
        ["dropin", "managed"],
        { [MANAGED]: named("managed"), [MANAGED.replace(".json", ".d/10.json")]: named("dropin") },
      ],
      [
        "outlast the project's disableAllHooks",
        ["managed"],
        { [PROJECT]: named("project", { disableAllHooks: true }), [MANAGED]: named("managed") },
      ],
      ["disableAllHooks", [], { ...everywhere, [MANAGED]: named("managed", { disableAllHooks: true }) }],
      [
        "allowManagedHooksOnly",
        ["managed"],
        { ...everywhere, ...plugin(named("plugin")), [MANAGED]: named("managed", { allowManagedHooksOnly: true }) },
        withPlugin,
      ],
    ],
    test.skipIf(!canOverlayEtc(import.meta.dirname)),
  ));

const marketplace = {
  "mk/.claude-plugin/marketplace.json": {
    name: "mk",
    owner: { name: "Dev" },
    plugins: [{ name: "pl", source: "./pl" }],
  },
  ...plugin(pre(exec("${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}")), { version: "1.0.0" }, "mk/pl"),
};

async function install({ directory, env }) {
  for (const args of [
    ["marketplace", "add", "./mk"],
    ["install", "pl@mk"],
  ]) {
    const child = spawnIsolated(CLAUDE, ["plugin", ...args], {
      cwd: directory,
      env: { ...env, ...clientEnv("") },
      ports: [],
    });
    child.stdin.end();
    await once(child, "close");
  }
}

describe("plugins", () =>
  rowsAgree([
    ["keep their own copy", ["a", "a"], { [PROJECT]: named("a"), ...plugin(named("a")) }, withPlugin],
    ["hooks in the manifest", ["file", "inline"], plugin(named("file"), named("inline")), withPlugin],
    [
      "a file that the manifest names",
      ["file", "more"],
      { ...plugin(named("file"), { hooks: "./more.json" }), "pl/more.json": named("more") },
      withPlugin,
    ],
    ["disableAllHooks", [], { [PROJECT]: { disableAllHooks: true }, ...plugin(named("a")) }, withPlugin],
    ["an invalid PreToolUse entry", [], plugin(pre(sh("a"), INVALID)), withPlugin],
    ["an invalid Stop entry", ["project"], plugin(beside({ Stop: [INVALID] })), withPlugin],
    [
      "an option's default",
      ["none"],
      plugin(pre(exec("${user_config.word}"), sh("${CLAUDE_PLUGIN_OPTION_WORD:-none}")), { userConfig }),
      withPlugin,
    ],
    [
      "an option from the user",
      ["chosen", "chosen"],
      { [USER]: chosen, ...plugin(pre(exec("${user_config.word}"), sh("$CLAUDE_PLUGIN_OPTION_WORD")), { userConfig }) },
      withPlugin,
    ],
    [
      "an option from the project",
      [],
      { [PROJECT]: chosen, ...plugin(pre(exec("${user_config.word}")), { userConfig }) },
      withPlugin,
    ],
    ["an option in the shell form", [], plugin(pre(sh("'${user_config.word}'")), { userConfig }), withPlugin],
    ["an unknown option", [], plugin(pre(exec("${user_config.other}")), { userConfig }), withPlugin],
    [
      "a plugin's MCP server",
      ["mcp"],
      plugin(pre(mcp("", { server: "plugin:pl:own" })), { mcpServers: { own: MCP_SERVER } }),
      withPlugin,
    ],
    ["an installed plugin", ["~/app/mk/pl ~/.claude/plugins/data/pl-mk"], marketplace, { prepare: install }],
    [
      "an installed plugin option's default",
      [],
      { ...marketplace, ...plugin(pre(exec("${user_config.word}")), { userConfig }, "mk/pl") },
      { prepare: install },
    ],
    [
      "one that the project turns off",
      [],
      { ...marketplace, [PROJECT]: { enabledPlugins: { "pl@mk": false } } },
      { prepare: install },
    ],
  ]));

describe("frontmatter", () => {
  const skill = (settings) => ({ ".claude/skills/sk/SKILL.md": frontmatter(settings) });
  const invoked = { skills: ["sk"], session: { inputs: ["/sk"], turns: [bash("touch done")] } };
  const agent = (settings) => frontmatter(settings, "name: helper\n");
  const delegation = {
    tool: "Agent",
    input: { description: "Help", prompt: "Help", subagent_type: "helper", run_in_background: false },
  };
  const inAgent = {
    session: { turns: [delegation, bash("touch done")], allowedTools: "Agent,Bash" },
    fields: { agent_id: "a1", agent_type: "helper" },
  };
  const trusted = { "../.claude.json": { projects: { "<home>/app": { hasTrustDialogAccepted: true } } } };

  rowsAgree([
    ["a skill that has not been invoked", [], skill(named("skill"))],
    ["a skill that has", ["a", "a"], { ...skill(named("a")), [PROJECT]: named("a") }, invoked],
    ["a skill's own directory", ["~/app/.claude/skills/sk"], skill(pre(exec("${CLAUDE_PLUGIN_ROOT}"))), invoked],
    ["a slash command", ["a"], { ".claude/commands/sk.md": frontmatter(named("a")) }, invoked],
    ["a skill with an invalid Stop entry", ["project"], skill(beside({ Stop: [INVALID] })), invoked],
    ["a skill under disableAllHooks", [], { ...skill(named("a")), [PROJECT]: { disableAllHooks: true } }, invoked],
    ["an agent that is not running", [], { "../.claude/agents/file.md": agent(named("a")) }],
    ["the user's agent", ["a"], { "../.claude/agents/file.md": agent(named("a")) }, inAgent],
    ["an untrusted project's agent", [], { ".claude/agents/file.md": agent(named("a")) }, inAgent],
    ["a trusted project's agent", ["a"], { ".claude/agents/file.md": agent(named("a")), ...trusted }, inAgent],
  ]);

  test("an agent's Stop hook runs on SubagentStop", () =>
    compare(
      "SubagentStop",
      "passed",
      { "../.claude/agents/file.md": agent(on("Stop", sh("a"))) },
      { ...inAgent, session: { ...inAgent.session, turns: [delegation] }, ran: ["a"] },
    ));

  const single = (id) => sh(id, ":", { once: true });

  test("once counts in a skill, under a matcher that is the tool's name", () => {
    const groups = [matching("Bash", single("exact")), matching("Bash|Edit", single("list")), single("bare")];
    return compare(
      "PreToolUse",
      "passed",
      { ...skill(pre(...groups)), [PROJECT]: pre(matching("Bash", single("settings"))) },
      {
        ...invoked,
        session: { ...invoked.session, turns: [bash("touch done"), bash("touch done")] },
        times: 2,
        ran: ["bare", "bare", "exact", "list", "list", "settings", "settings"],
      },
    );
  });

  test("once counts on an event without matchers", () =>
    compare("PostToolBatch", "passed", skill(on("PostToolBatch", single("a"))), {
      ...invoked,
      session: { ...invoked.session, turns: [bash("true"), bash("true")] },
      times: 2,
      ran: ["a"],
    }));
});
