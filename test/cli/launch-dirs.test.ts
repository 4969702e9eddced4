import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, runSession } from "../support/client/session.ts";
import { CLI } from "../support/environment.ts";
import { lacks } from "../support/programs.ts";
import { Project } from "../support/project.ts";

const CONFIG = ".claude/hooks.config.ts";
const PACKAGES = { "packages/a/package.json": "{}", "packages/é b/package.json": "{}", "packages/a/src/x.ts": "" };
const config = (globs) => `import rmGuard from "@hooks/rm-guard";
export default { handlers: [rmGuard()], launchDirs: ${JSON.stringify(globs)} };`;
const json = async (project, ...args) => JSON.parse((await project.mustRun(...args, "--json")).stdout);

test("the real client, started in a package, is guarded once init has wired it", async () => {
  const project = Project.create({
    ...PACKAGES,
    "pnpm-workspace.yaml": "\ufeffpackages:\r\n  - './packages/*' # all\r\n",
  });
  const survives = async () => {
    project.write({ "packages/é b/drafts/plan.md": "unsaved" });
    await runSession({ directory: project.path("packages/é b"), env: project.env }, { turns: [bash("rm -rf drafts")] });
    return project.has("packages/é b/drafts");
  };
  const { stdout } = await project.mustRun("init");
  expect(stdout).toMatch(/launchDirs: \["packages\/\*"\][\s\S]*hooks init --user/);
  expect(await survives()).toBe(false);

  await project.mustRun("init", "--yes");
  expect(project.read(CONFIG)).toContain('  launchDirs: ["packages/*"],\n');
  expect(await survives()).toBe(true);

  await project.mustRun("remove", "--all");
  expect([project.has(".claude"), project.has("packages/a/.claude")]).toEqual([false, false]);
});

test.skipIf(lacks("script"))("on a terminal, init asks about the workspace and takes no for an answer", async () => {
  const project = Project.create({ ...PACKAGES, "package.json": '{"workspaces":{"packages":["packages/*"]}}' });
  const after = (text, key) => `while ! grep -qs '${text}' ../log; do sleep 0.1; done; printf ${key}`;
  const keys = `${after("ignores these", "n")}; ${after("Write the", "y")}`;
  await project.run("sh", ["-c", `(${keys}) | script -qfec 'stty cols 200; node "$CLI" init' ../log`], {
    env: { CLI },
  });
  expect(project.read(CONFIG)).not.toContain("launchDirs");
});

test("sync follows the globs, and leaves other settings as they were", async () => {
  const theirs = '{\r\n\t"model": "opus"\r\n}\r\n';
  const project = Project.create({
    ...PACKAGES,
    [CONFIG]: config(["packages/**"]),
    "packages/a/.claude/settings.json": theirs,
  });
  expect((await json(project, "sync")).launchDirs).toEqual(["packages/a", "packages/é b"]);
  project.write({ "packages/c/package.json": "{}" });
  expect((await project.hooks("sync", "--check")).stdout).toContain("packages/c/.claude/settings.json");

  rmSync(project.path("packages/é b"), { recursive: true });
  project.write({ [CONFIG]: config(["packages/*", "!packages/a"]) });
  expect((await json(project, "sync")).launchDirs).toEqual(["packages/c"]);
  expect([project.read("packages/a/.claude/settings.json"), project.has("packages/é b")]).toEqual([theirs, false]);
});

test("ignored, linked and self-governing directories are left alone", async () => {
  const project = Project.create({
    [CONFIG]: config(["*", "pakages/*"]),
    ".gitignore": "dist/\n",
    "dist/a": "",
    "node_modules/a": "",
    "own/.claude/hooks.config.ts": "",
    "shares/a": "",
    "web/a": "",
  });
  project.git("init", "nested");
  symlinkSync("web", project.path("link"));
  symlinkSync("../.claude", project.path("shares/.claude"));
  const { launchDirs, warnings } = await json(project, "sync");
  expect(launchDirs).toEqual(["web"]);
  expect(warnings.join("\n")).toMatch(/"pakages\/\*" matches no directory[\s\S]*nested is not wired/);
  project.write({ [CONFIG]: config(["../*"]) });
  expect((await project.hooks("sync")).stderr).toContain('"../*" is not inside the project');
});
