import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isOurHook } from "@hooks/runner/layout";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument, valueAt } from "../../apps/cli/src/json/document.ts";
import { withApproval, withoutResidentServer, withResidentServer } from "../../apps/cli/src/wiring/mcp.ts";
import { rewire } from "../../apps/cli/src/wiring/settings.ts";
import { envFileLine } from "../../packages/direnv-reload/src/scripts.ts";
import { writeFiles } from "../support/environment.ts";
import { scratchDirectory } from "../support/project.ts";

const RUNS = { seed: 8, numRuns: 300 };
const EVENTS = ["PreToolUse", "Stop", "SessionStart"];

const text = fc.string({ unit: fc.constantFrom(..."'\"\\$`\n\r\t !#;&|(){}[],:*~aé😀\u2028") });
const others = fc.dictionary(text, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const byEvent = (group, minKeys) => fc.dictionary(fc.constantFrom(...EVENTS), some(group), { minKeys, maxKeys: 3 });

const theirGroup = fc.record({
  matcher: text,
  hooks: some(fc.record({ type: fc.constant("command"), command: text })),
});
const ourGroup = fc.tuple(text, fc.nat()).map(([root, timeout]) => ({
  hooks: [{ type: "command", command: "node", args: [`${root}/hooks/runner/run.cjs`], timeout }],
}));

/** A file with these optional fields among others, as editors save it. */
function saved(fields) {
  const style = fc.record({
    mark: fc.constantFrom("", "\ufeff"),
    indent: fc.constantFrom("", " ", "  ", "    ", "\t"),
    colon: fc.constantFrom('":', '" :'),
    newline: fc.constantFrom("\n", "\r\n"),
    end: fc.constantFrom("", "\n", "\n\n "),
  });
  return fc
    .tuple(others, fc.record(fields, { requiredKeys: [] }), others, style)
    .map(([first, known, last, { mark, indent, colon, newline, end }]) => {
      const json = JSON.stringify({ ...first, ...known, ...last }, undefined, indent).replace(/(?<=\w)":/g, colon);
      return parseDocument("file.json", mark + (json + end).replaceAll("\n", newline));
    });
}

const groupsOf = (document, event, ours) =>
  (valueAt(document, ["hooks", event]) ?? []).filter(({ hooks }) => hooks.every(isOurHook) === ours);

test("any settings take any wirings in turn, and then get every byte back", () => {
  const settings = saved({ hooks: byEvent(theirGroup, 1), enabledMcpjsonServers: some(text) });
  const property = fc.property(settings, some(fc.tuple(byEvent(ourGroup, 0), fc.boolean())), (original, steps) => {
    let document = original;
    for (const [wiring, approved] of steps) {
      document = withApproval(rewire(document, wiring), approved);
      for (const event of EVENTS) {
        expect(groupsOf(document, event, true)).toEqual(wiring[event] ?? []);
        expect(groupsOf(document, event, false)).toEqual(groupsOf(original, event, false));
      }
      expect(withApproval(rewire(document, wiring), approved).text).toBe(document.text);
    }
    expect(withApproval(rewire(document, {}), false).text).toBe(original.text);
  });
  fc.assert(property, RUNS);
});

test("any .mcp.json takes the server once, and then gets every byte back", () => {
  const servers = fc.dictionary(text, fc.record({ command: text }), { minKeys: 1, maxKeys: 3 });
  const property = fc.property(saved({ mcpServers: servers }), (original) => {
    const registered = withResidentServer(original, ".");
    expect(valueAt(registered)).toMatchObject({ mcpServers: { "hooks-runner": { command: "node" } } });
    expect(withResidentServer(registered, ".").text).toBe(registered.text);
    expect(withoutResidentServer(registered).text).toBe(original.text);
  });
  fc.assert(property, RUNS);
});

test.each(["sh", "bash"])("any path stays one word in the line that %s is given", (shell) => {
  const directory = scratchDirectory();
  const paths = fc.sample(text, RUNS).map((name, index) => join(directory, `${index}${name}`));
  writeFiles(
    directory,
    Object.fromEntries(paths.map((path, index) => [path.slice(directory.length), `echo ${index}`])),
  );
  const printed = execFileSync(shell, [], {
    input: paths.map(envFileLine).join("\n"),
    cwd: directory,
    env: {},
    encoding: "utf8",
  });
  expect(printed).toBe(paths.map((_, index) => `${index}\n`).join(""));
});
