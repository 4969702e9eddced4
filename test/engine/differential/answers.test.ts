import { describe, test } from "vitest";
import { compare, PROJECT } from "./compare.ts";
import { BLOCK, CLOSED, HANG, http, mcp, model, NOT_OK, on, permission, prints, sh, specific } from "./hooks.ts";

const DENY = permission("deny");
const REWRITE = { updatedInput: { command: "touch rewritten" } };
const HALT = { continue: false, stopReason: "SAY_halt" };
const SLOW = { timeout: 1 };
const context = (event, text = "SAY_context") => specific(event, { additionalContext: text });
const request = (decision) => specific("PermissionRequest", { decision });
const second = (output, exitCode = 0) => prints(output, exitCode, {}, "b");
const late = (output) => sh("b", `sleep 3; echo '${JSON.stringify(output)}'`);
const REFUSAL = { behavior: "deny", message: "SAY_no" };
const missing = (fields) => ({ type: "command", command: "no-such-program", args: [], ...fields });
const makesTree = sh("tree", 'mkdir -p "$HOME/tree"; echo noise; echo "$HOME/tree"');
const accept = (event) => specific(event, { action: "accept", content: {} });

// Each row: what the hooks do, the result, and the hooks.
const cases = {
  PreToolUse: [
    ["silence", "passed", prints("")],
    ["exit 1", "passed", prints("", 1)],
    ["exit 2", "blocked", prints("", 2)],
    ["deny", "blocked", prints(DENY)],
    ["deny at exit 1", "blocked", prints(DENY, 1)],
    ["deny at exit 2", "blocked", prints(DENY, 2)],
    ["allow at exit 2", "blocked", prints(permission("allow"), 2)],
    ["ask", "blocked", prints(permission("ask"))],
    ["allow", "passed", prints(permission("allow"))],
    ["defer", "deferred", prints(permission("defer"))],
    ["the older block", "blocked", prints(BLOCK)],
    ["the older block beside allow", "blocked", prints({ ...BLOCK, ...permission("allow") })],
    ["deny against allow", "blocked", prints(permission("allow")), second(DENY)],
    ["deny against ask", "blocked", prints(permission("ask")), second(DENY)],
    ["deny against defer", "blocked", prints(permission("defer")), second(DENY)],
    ["defer against ask", "deferred", prints(permission("defer")), second(permission("ask"))],
    ["ask against allow", "blocked", prints(permission("allow")), second(permission("ask"))],
    ["a rewrite", "rewritten", prints(specific("PreToolUse", REWRITE))],
    ["a rewrite against deny", "blocked", prints(specific("PreToolUse", REWRITE)), second(DENY)],
    ["continue: false", "halted", prints(HALT)],
    ["context", "passed", prints(context("PreToolUse"))],
    ["context against deny", "blocked", prints(context("PreToolUse")), second(DENY)],
    ["context at the size limit", "passed", prints(context("PreToolUse", "SAY_end".padStart(10_000, ".")))],
    [
      "context over the size limit",
      "passed",
      prints(context("PreToolUse", `SAY_start${"SAY_end".padStart(9_992, ".")}`)),
    ],
    ["a notice", "passed", prints({ systemMessage: "SAY_notice" })],
    ["plain text", "passed", prints("SAY_text")],
    ["text before the JSON", "passed", prints(`hello\n${JSON.stringify(DENY)}`, 0, CLOSED)],
    ["text after the JSON", "passed", prints(`${JSON.stringify(DENY)}\nbye`)],
    ["space round the JSON", "blocked", prints(`\n  ${JSON.stringify(DENY, undefined, 2)}\r\n`)],
    ["two answers", "passed", prints(`${JSON.stringify(DENY)}\n${JSON.stringify(DENY)}`)],
    ["a null field", "passed", prints({ ...DENY, systemMessage: null })],
    ["an unknown field", "blocked", prints({ ...DENY, unknown: 1 })],
    ["no hookEventName", "passed", prints({ hookSpecificOutput: { permissionDecision: "deny" } })],
    ["another event's name", "passed", prints(permission("deny", "PreModelSwitch"))],
    ["invalid JSON at exit 2", "blocked", prints("{ no }", 2)],
    ["a timeout", "passed", sh("a", HANG, SLOW)],
    ["a missing program", "passed", missing()],
    ["death by a signal", "passed", sh("a", "kill -9 $$")],
    ["onFailure: exit 1", "blocked", prints("", 1, CLOSED)],
    ["onFailure: valid JSON at exit 1", "blocked", prints({ systemMessage: "hello" }, 1, CLOSED)],
    ["onFailure: invalid JSON", "blocked", prints("{ no }", 0, CLOSED)],
    ["onFailure: JSON that is cut short", "passed", prints('{"hookSpecificOutput":', 0, CLOSED)],
    ["onFailure: lines of JSON that are no answer", "passed", prints('{"a":1}\n{"b":2}', 0, CLOSED)],
    ["onFailure: a wrong value", "blocked", prints(specific("PreToolUse", { permissionDecision: "maybe" }), 0, CLOSED)],
    ["onFailure: a timeout", "blocked", sh("a", HANG, { ...SLOW, ...CLOSED })],
    ["onFailure: a missing program", "blocked", missing(CLOSED)],
    ["async exit 2", "passed", { type: "command", command: "exit 2", async: true, ...CLOSED }],
    ["http: deny", "blocked", http(DENY)],
    ["http: nothing", "passed", http("", CLOSED)],
    ["http: deny with status 500", "passed", http(DENY, { status: 500 })],
    ["http: onFailure and status 500", "blocked", http("", { status: 500, ...CLOSED })],
    ["http: onFailure and a redirect", "blocked", http("", { status: 307, ...CLOSED })],
    ["http: onFailure and text", "blocked", http("fine", CLOSED)],
    ["http: a timeout", "passed", http(DENY, { hang: true, ...SLOW })],
    ["mcp_tool: deny", "blocked", mcp(DENY)],
    ["mcp_tool: an error", "passed", mcp(DENY, {}, { isError: true })],
    ["mcp_tool: onFailure and an error", "blocked", mcp("", CLOSED, { isError: true })],
    ["mcp_tool: onFailure and text", "blocked", mcp("fine", CLOSED)],
    ["mcp_tool: onFailure and only a reason", "blocked", mcp({ reason: "fine" }, CLOSED)],
    ["mcp_tool: onFailure and {}", "passed", mcp({}, CLOSED)],
    ["mcp_tool: onFailure and a timeout", "blocked", mcp("", { ...SLOW, ...CLOSED }, { hang: true })],
    ["mcp_tool: an unknown server", "passed", mcp(DENY, { server: "other" })],
    ["mcp_tool: placeholders", "passed", mcp("", {}, { seen: ["${tool_input.command}!", { no: "${absent}" }, 3] })],
    ["prompt: ok", "passed", model("prompt", { ok: true, reason: "fine" })],
    ["prompt: not ok", "halted", model("prompt", NOT_OK)],
    ["prompt: continueOnBlock", "blocked", model("prompt", NOT_OK, { continueOnBlock: true })],
    ["prompt: an unreadable reply", "passed", model("prompt", "No.")],
    ["agent: ok", "passed", model("agent", { ok: true })],
    ["agent: not ok", "blocked", model("agent", NOT_OK)],
  ],
  PermissionRequest: [
    ["allow", "passed", prints(request({ behavior: "allow", unknown: 1 }))],
    ["deny, then allow", "blocked", prints(request(REFUSAL)), late(request({ behavior: "allow" }))],
    ["allow, then deny", "passed", prints(request({ behavior: "allow" })), late(request(REFUSAL))],
    ["a rewrite", "rewritten", prints(request({ behavior: "allow", ...REWRITE }))],
    ["interrupt", "halted", prints(request({ behavior: "deny", interrupt: true }))],
    ["exit 2 against allow", "passed", prints("", 2), second(request({ behavior: "allow" }))],
    ["onFailure: exit 1", "blocked", prints("", 1, CLOSED)],
    ["http: allow", "passed", http(request({ behavior: "allow" }))],
    ["prompt: not ok", "blocked", model("prompt", NOT_OK)],
    ["agent: unsupported", "blocked", model("agent", NOT_OK)],
  ],
  PreSkillShellCommand: [
    ["silence", "passed", prints("")],
    ["exit 2", "blocked", prints("", 2)],
    ["ask", "blocked", prints(permission("ask", "PreSkillShellCommand"))],
    ["defer", "blocked", prints(permission("defer", "PreSkillShellCommand"))],
    ["a rewrite", "blocked", prints(specific("PreSkillShellCommand", REWRITE))],
    ["http: deny", "blocked", http(permission("deny", "PreSkillShellCommand"))],
    ["mcp_tool: deny", "blocked", mcp(permission("deny", "PreSkillShellCommand"))],
    ["prompt: unsupported", "blocked", model("prompt", { ok: true })],
    ["agent: unsupported", "blocked", model("agent", { ok: true })],
  ],
  PostToolUse: [
    ["exit 2", "passed", prints("", 2)],
    ["block and context", "passed", prints(BLOCK), second(context("PostToolUse"))],
    ["continue: false", "halted", prints(HALT)],
    ["onFailure: exit 1", "passed", prints("", 1, CLOSED)],
    [
      "a new result",
      "passed",
      prints(specific("PostToolUse", { updatedToolOutput: { stdout: "SAY_new", stderr: "", interrupted: false } })),
    ],
    ["prompt: not ok", "halted", model("prompt", NOT_OK)],
    ["prompt: continueOnBlock", "passed", model("prompt", NOT_OK, { continueOnBlock: true })],
  ],
  PostToolUseFailure: [
    ["exit 2", "passed", prints("", 2)],
    ["continue: false", "passed", prints(HALT)],
    ["prompt: not ok", "passed", model("prompt", NOT_OK)],
  ],
  PostToolBatch: [
    ["context", "passed", prints(context("PostToolBatch"))],
    ["exit 2", "halted", prints("", 2)],
    ["block", "halted", prints(BLOCK)],
    ["onFailure: exit 1", "halted", prints("", 1, CLOSED)],
  ],
  UserPromptSubmit: [
    ["plain text", "passed", prints("SAY_text")],
    ["plain text at exit 1", "passed", prints("SAY_text", 1)],
    ["invalid JSON", "passed", prints("{ SAY_text }")],
    ["exit 2", "blocked", prints("", 2)],
    ["block", "blocked", prints(BLOCK)],
    ["continue: false", "blocked", prints(HALT)],
    ["onFailure: a missing program", "blocked", missing(CLOSED)],
    ["http: text", "passed", http("SAY_text")],
    ["http: block", "blocked", http(BLOCK)],
    ["mcp_tool: text", "passed", mcp("SAY_text")],
    ["prompt: not ok", "blocked", model("prompt", NOT_OK)],
    ["agent: not ok", "blocked", model("agent", NOT_OK)],
  ],
  UserPromptExpansion: [
    ["plain text", "passed", prints("SAY_text")],
    ["block", "blocked", prints(BLOCK)],
  ],
  Stop: [
    ["silence", "passed", prints("")],
    ["exit 2", "blocked", prints("", 2)],
    ["block", "blocked", prints(BLOCK)],
    ["context", "blocked", prints(context("Stop"))],
    ["continue: false against block", "passed", prints(HALT), second(BLOCK)],
    ["onFailure is ignored", "passed", prints("", 1, CLOSED)],
    ["mcp_tool: block", "blocked", mcp(BLOCK)],
    ["prompt: not ok", "blocked", model("prompt", NOT_OK)],
    ["prompt: impossible", "passed", model("prompt", { ...NOT_OK, impossible: true })],
  ],
  SubagentStop: [
    ["silence", "passed", prints("")],
    ["block", "blocked", prints(BLOCK)],
  ],
  TaskCreated: [
    ["exit 2", "blocked", prints("", 2)],
    ["block", "blocked", prints(BLOCK)],
    ["continue: false", "passed", prints(HALT)],
  ],
  TaskCompleted: [
    ["exit 2", "blocked", prints("", 2)],
    ["block", "blocked", prints(BLOCK)],
    ["onFailure is ignored", "passed", prints("", 1, CLOSED)],
    ["prompt: not ok", "blocked", model("prompt", NOT_OK)],
  ],
  PreCompact: [
    ["exit 1", "passed", prints("", 1)],
    ["exit 2", "blocked", prints("", 2)],
    ["http: block", "blocked", http(BLOCK)],
    ["onFailure: exit 1", "blocked", prints("", 1, CLOSED)],
    ["prompt: unsupported", "passed", model("prompt", NOT_OK)],
  ],
  PreModelSwitch: [
    ["exit 1", "passed", prints("", 1)],
    ["exit 2", "blocked", prints("", 2)],
    ["ask", "blocked", prints(permission("ask", "PreModelSwitch"))],
    ["block", "blocked", prints(BLOCK)],
    ["a timeout", "blocked", sh("a", HANG, SLOW)],
  ],
  WorktreeCreate: [
    ["a path", "passed", makesTree],
    ["no path", "blocked", sh("a")],
    ["exit 1", "blocked", prints("", 1)],
  ],
  Elicitation: [
    ["accept", "passed", prints(accept("Elicitation"))],
    ["accept at exit 2", "blocked", prints(accept("Elicitation"), 2)],
    [
      "decline against accept",
      "blocked",
      prints(accept("Elicitation")),
      second(specific("Elicitation", { action: "decline" })),
    ],
  ],
  ElicitationResult: [
    ["silence", "passed", prints("")],
    ["exit 2", "blocked", prints("", 2)],
  ],
  ConfigChange: [
    ["exit 1", "passed", prints("", 1)],
    ["exit 2", "blocked", prints("", 2)],
    ["block", "blocked", prints(BLOCK)],
  ],
  SessionStart: [
    ["plain text", "passed", prints("SAY_text")],
    ["exit 2", "passed", prints("SAY_text", 2)],
    ["CLAUDE_ENV_FILE", "passed", sh("a", 'echo export TRACED=SAY_env >> "$CLAUDE_ENV_FILE"')],
    ["http, mcp_tool and prompt: not run", "passed", http(""), mcp(""), model("prompt", NOT_OK)],
  ],
  SessionEnd: [
    ["the standard budget", "passed", sh("a", 'sleep 4; echo late >> "$HOME/ran"')],
    [
      "a raised budget",
      "passed",
      sh("a", 'sleep 2; echo late >> "$HOME/ran"', { timeout: 30 }),
      sh("b", 'sleep 4; echo later >> "$HOME/ran"'),
    ],
  ],
};

describe.each(Object.entries(cases))("the engine and the client agree on %s", (event, rows) => {
  test.each(rows)("%s", (_name, expected, ...hooks) => compare(event, expected, { [PROJECT]: on(event, ...hooks) }));
});

test.each([
  ["success", "passed", sh("a", 'rm -rf "$HOME/tree"')],
  ["exit 1", "blocked", prints("", 1)],
])("the engine and the client agree on WorktreeRemove: %s", (_name, expected, hook) => {
  const { hooks } = on("WorktreeCreate", { type: "command", command: 'mkdir "$HOME/tree"; echo "$HOME/tree"' });
  return compare("WorktreeRemove", expected, {
    [PROJECT]: { hooks: { ...hooks, ...on("WorktreeRemove", hook).hooks } },
  });
});
