import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import recommended from "@hooks/preset-recommended";
import { expect, test } from "vitest";
import { bashCall, captured } from "../support/payloads.ts";
import { Project } from "../support/project.ts";

const HANDLERS = ".claude/hooks/runner/handlers.cjs";

// Budgets are in Node 20's bytecode. Later versions of V8 write more for the same functions.
const BYTECODE_GROWTH = process.versions.node.startsWith("20.") ? 1 : 1.25;

async function withPreset() {
  const project = Project.create({ "src/a.js": "export {};\n", ".env": "KEY=dummy\n" });
  await project.mustRun("init");
  const directory = join(project.home, ".cache/claude-hooks/code");
  const source = statSync(project.path(HANDLERS)).size;
  const everyday = () => readdirSync(directory).filter((name) => !name.endsWith("-rare"));
  // A cache holds the source once and the code twice.
  const cachedBytes = () => everyday().map((name) => (statSync(join(directory, name)).size - source) / 2);
  return { project, directory, source, cachedBytes };
}

test("what an everyday event loads stays within its budget", async () => {
  const { project, directory, source, cachedBytes } = await withPreset();
  expect(source).toBeLessThan(430_000);
  expect(project.read(".claude/hooks/runner/run.cjs").length).toBeLessThan(4200);
  // One other character would make V8 decode and keep the whole file at two bytes for each.
  expect(project.read(HANDLERS).match(/.{0,40}[^\p{ASCII}]/u)?.[0]).toBeUndefined();

  const onFile = (tool_name) => ({ ...bashCall(""), tool_name, tool_input: { file_path: project.path("src/a.js") } });
  for (const [payload, budget] of [
    [bashCall("git status"), 260_000],
    [bashCall("cd src && grep -n TODO *.js | head"), 320_000],
    [onFile("Read"), 150_000],
    [onFile("Edit"), 175_000],
  ]) {
    rmSync(directory, { recursive: true, force: true });
    expect(await project.fire(payload)).toMatchObject({ exitCode: 0, stdout: "" });
    expect(cachedBytes()).toEqual([expect.toSatisfy((bytes) => bytes < budget * BYTECODE_GROWTH)]);
  }
});

test("the cache learns a new kind of command at once, and keeps a verdict's code out", async () => {
  const { project, cachedBytes } = await withPreset();
  const asks = async () => expect((await project.fire(bashCall("cat .env"))).stdout).toContain('"ask"');
  await asks();
  expect(cachedBytes()).toEqual([]);
  await project.fire(bashCall("git status"));
  await project.fire(bashCall("git status"));
  const [simple] = cachedBytes();
  expect(simple).toBeLessThan(260_000 * BYTECODE_GROWTH);
  await asks();
  expect(cachedBytes()).toEqual([simple]);
  await project.fire(bashCall("npm test"));
  expect(cachedBytes()[0]).toBeGreaterThan(simple);
});

test("a handler's defaults are what its schema makes of no options", () => {
  const builders = recommended.handlers.map(({ definition }) => definition.options).filter((build) => build?.defaults);
  expect(builders).toHaveLength(4);
  for (const build of builders) expect(build.defaults()).toEqual(build().parse({}));
});

test("modules that load on demand behave as they would unbundled", async () => {
  const project = Project.create({
    ".claude/passes-on.ts": 'export { notice as tell, z as schema } from "@hooks/core";\nexport const own = () => 1;',
    ".claude/counter.ts": "export let count = 0;\nexport function add() { count++; }",
    ".claude/cycle/index.ts": 'export * from "./early";\nexport * from "./late";',
    ".claude/cycle/early.ts": 'import { hoisted } from "./index";\nexport const early = hoisted();',
    ".claude/cycle/late.ts": 'export function hoisted() { return "hoisted"; }',
    ".claude/script.ts": "export function script() { return `\n}\n// a.ts\nfunction f() {\n}\n`; }",
    ".claude/body.ts": `import { add, count } from "./counter";
      import { early } from "./cycle";
      import { schema, tell } from "./passes-on";
      import * as scripts from "./script";
      function* pick(value, text = schema.string()) { switch (value) { case add: yield text.parse("é"); } }
      export default async function () {
        add();
        return tell(JSON.stringify([count, early, Object.values(scripts)[0](), ...pick(add), /"/.test('"') && 4 / count]));
      }`,
  });
  await project.useHandlers(
    'core.defineHandler({ name: "a", on: { Stop: { run: async () => (await import("./body")).default() } } })()',
  );
  const { output } = await project.fire(captured("Stop"));
  expect(JSON.parse(output.systemMessage)).toEqual([1, "hoisted", "\n}\n// a.ts\nfunction f() {\n}\n", "é", 4]);
});
