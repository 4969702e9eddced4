import { expect, test } from "vitest";
import { CLI } from "../support/environment.ts";
import { lacks } from "../support/programs.ts";
import { Project } from "../support/project.ts";

const CONFIG = ".claude/hooks.config.ts";
const LOCAL =
  'import { defineHandler } from "@hooks/core";\nexport default defineHandler({ name: "my-check", on: { Stop: { run() {} } } });\n';
const activeAfter = async (project, ...args) => JSON.parse((await project.mustRun(...args, "--json")).stdout).handlers;

test("add works alone, twice changes nothing, and remove --all leaves no trace", async () => {
  const project = Project.create();
  expect(await activeAfter(project, "add", "rm-guard")).toEqual(["rm-guard"]);
  const config = project.read(CONFIG);
  expect(config).not.toContain("recommended");
  await project.mustRun("add", "@hooks/rm-guard");
  expect(project.read(CONFIG)).toBe(config);
  await project.mustRun("remove", "--all");
  expect(project.has(".claude")).toBe(false);
});

test("a preset's handler is removed by disabling it, and added by undoing that", async () => {
  const project = Project.create();
  await project.mustRun("init");
  const config = project.read(CONFIG);
  expect(await activeAfter(project, "remove", "rm-guard")).not.toContain("rm-guard");
  expect(project.read(CONFIG)).toContain('  disable: ["rm-guard"],\n');
  await project.mustRun("add", "rm-guard");
  expect(project.read(CONFIG)).toBe(config);
  expect(await activeAfter(project, "remove", "rm-guard", "recommended")).toEqual([]);
  expect(project.read(CONFIG)).not.toMatch(/recommended|disable/);
});

test.each([
  [
    "// top\nimport { defineConfig } from '@hooks/core' // why\nimport mine from './mine'\n\nexport default defineConfig({\n\thandlers: [\n\t\t// first\n\t\tmine() // ours\n\t\t/* last */\n\t]\n})\n",
    "// top\nimport { defineConfig } from '@hooks/core' // why\nimport rmGuard from '@hooks/rm-guard'\nimport mine from './mine'\n\nexport default defineConfig({\n\thandlers: [\n\t\t// first\n\t\tmine(), // ours\n\t\t/* last */\n\t\trmGuard()\n\t]\n})\n",
  ],
  [
    '\ufeffimport mine from "./mine";\r\nconst config = { handlers: [mine()] };\r\nexport default config;\r\n',
    '\ufeffimport rmGuard from "@hooks/rm-guard";\r\nimport mine from "./mine";\r\nconst config = { handlers: [mine(), rmGuard()] };\r\nexport default config;\r\n',
  ],
])("edits keep the config's comments and style (%#)", async (before, after) => {
  const project = Project.create({ [CONFIG]: before, ".claude/mine.ts": LOCAL });
  await project.mustRun("add", "rm-guard");
  expect(project.read(CONFIG)).toBe(after);
  await project.mustRun("remove", "rm-guard");
  expect(project.read(CONFIG)).toBe(before);
  expect((await project.mustRun("remove", "--all")).stdout).toContain("Kept");
  expect(project.snapshot()).toEqual({ [CONFIG]: before, ".claude/mine.ts": LOCAL });
});

test("a local file is added by its path and removed by its handler's name", async () => {
  const project = Project.create({ "tools/check.ts": LOCAL });
  expect(await activeAfter(project, "add", "tools/check.ts")).toEqual(["my-check"]);
  expect(project.read(CONFIG)).toContain('import myCheck from "../tools/check";');
  expect(await activeAfter(project, "remove", "my-check")).toEqual([]);
});

test("a mistyped name is refused with a suggestion", async () => {
  const project = Project.create();
  const refusal = { exitCode: 1, stderr: expect.stringContaining('Did you mean "rm-guard"?') };
  expect(await project.hooks("add", "rm-gaurd")).toMatchObject(refusal);
  expect(project.has(".claude")).toBe(false);
  await project.mustRun("init");
  expect(await project.hooks("remove", "rmguard")).toMatchObject(refusal);
});

test.skipIf(lacks("script")).each([CONFIG, ".claude/settings.json"])(
  "remove --all keeps a %s that is saved during its question",
  async (FILE) => {
    const project = Project.create();
    await project.mustRun("add", "rm-guard");
    const user = `while ! grep -qs 'Remove them' ../log; do sleep 0.1; done; echo '{"mine":1}' > "$FILE"; printf y`;
    const terminal = `script -qfec 'stty cols 80; node "$CLI" remove --all' ../log`;
    const { stdout } = await project.run("sh", ["-c", `(${user}) | ${terminal}`], { env: { CLI, FILE } });
    expect(stdout).toContain("changed while this command ran");
    expect([project.read(FILE), project.has(".claude/hooks/runner")]).toEqual(['{"mine":1}\n', true]);
  },
);
