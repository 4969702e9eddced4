import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { spawnIsolated } from "../support/client/isolation.ts";
import { bash, CLAUDE, runSession } from "../support/client/session.ts";
import { Project } from "../support/project.ts";

const CONFIG = ".claude/hooks.config.ts";
const MANIFEST = "../team hooks/.claude-plugin/plugin.json";
const config = (options = "") =>
  `import rmGuard from "@hooks/rm-guard"; export default { handlers: [rmGuard(${options})] };`;

async function claude(project, ...args) {
  const env = { ...project.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };
  const child = spawnIsolated(CLAUDE, args, { cwd: project.directory, env, ports: [] });
  child.stdin.end();
  const exit = new Promise((resolve) => child.on("close", resolve));
  const [exitCode, ...output] = await Promise.all([exit, text(child.stdout), text(child.stderr)]);
  expect(exitCode, output.join("")).toBe(0);
}

test("the plugin validates, and guards another project under --plugin-dir and from its marketplace", async () => {
  const source = Project.create({ [CONFIG]: config() });
  const out = source.path("../team hooks");
  await source.mustRun("plugin", "--out", out);
  rmSync(source.directory, { recursive: true });

  const other = new Project(source.home, "other");
  other.commit();
  for (const path of [out, source.path(MANIFEST)]) await claude(other, "plugin", "validate", "--strict", path);
  const survives = async (...args) => {
    other.write({ "drafts/plan.md": "unsaved" });
    const { output } = await runSession(other, { turns: [bash("rm -rf drafts")], args });
    expect(JSON.stringify(output)).not.toContain("out of date");
    return other.has("drafts");
  };
  expect(await survives()).toBe(false);
  expect(await survives("--plugin-dir", out)).toBe(true);
  await claude(other, "plugin", "marketplace", "add", out);
  await claude(other, "plugin", "install", "team-hooks@team-hooks");
  expect(await survives()).toBe(true);
});

test("writing it again keeps the author's edits, and changes the version with the content", async () => {
  const project = Project.create({ [CONFIG]: config() });
  await project.mustRun("plugin", "--out", "../team hooks");
  const first = JSON.parse(project.read(MANIFEST));
  project.write({
    [MANIFEST]: JSON.stringify({ ...first, description: "Ours" }),
    [CONFIG]: config('{ protect: ["a"] }'),
  });
  await project.mustRun("plugin", "--out", "../team hooks");
  const second = JSON.parse(project.read(MANIFEST));
  expect([second.description, second.version === first.version]).toEqual(["Ours", false]);
  expect((await project.hooks("plugin", "--out", ".claude")).stderr).toContain("in use for something else");
});
