import { rmSync, symlinkSync } from "node:fs";
import { dispatch } from "@hooks/core/runtime";
import rmGuard from "@hooks/rm-guard";
import { afterAll, expect, test } from "vitest";
import { judgeCall } from "../support/guard-cases/cases.ts";
import { makeWorld } from "../support/guard-cases/world.ts";
import { bashCall } from "../support/payloads.ts";
import { Project } from "../support/project.ts";

const world = makeWorld();
afterAll(() => rmSync(world.root, { recursive: true }));

const judge = (command, options) =>
  judgeCall([rmGuard(options)], { tool: "Bash", input: { command }, project: "app" }, world);
const judgeIn = async (project, command, env) =>
  (await dispatch([rmGuard()], { ...bashCall(command), cwd: project.directory }, { env: { ...project.env, ...env } }))
    .decision;

test.each([
  ...["/", "/*", "~", "~/*", "..", ".", "*", "{{project}}/", ".git", "src/../.git/"].map((path) => [
    `rm -rf ${path}`,
    "deny",
  ]),
  ...[
    "drafts",
    "src",
    "/tmp",
    "~/Documents",
    "$NOPE",
    '"/tmp/$NOPE"',
    "docs-link/",
    "docs-link/../Downloads",
    "certs",
    "../other/.git",
  ].map((path) => [`rm -rf ${path}`, "ask"]),
  ["rm src/main.js", "ask"],
  ["rm drafts --recur", "ask"],
  ["cd missing; rm -rf drafts", "ask"],
  ["echo drafts | xargs rm -r", "ask"],
  ['echo "never closed', "ask"],
  ["cd missing || exit 1; rm -rf drafts", undefined],
  ["set -e; cd missing; rm -rf drafts", undefined],
  ['rm -rf "/tmp/build-$RANDOM" "dist/$NAME"', undefined],
  ['rm -f "$SOME_FILE"', undefined],
  ["rm drafts", undefined],
  ['rm -rf ""', undefined],
])("%s: %s", async (command, decision) => {
  expect(await judge(command)).toMatchObject({ decision, failed: false });
});

test("the reason names what would be lost, and the way back", async () => {
  expect((await judge("rm -rf drafts src")).reason).toBe(
    "rm-guard: src/ holds 1 modified file (main.js); drafts/ holds 2 untracked files (parser.js, plan.md). Git could not bring that back. A copy is kept for `hooks restore`.",
  );
});

test("protect and disposable move the line", async () => {
  expect((await judge("rm -rf docs", { protect: ["**/guide.md"] })).decision).toBe("ask");
  expect((await judge("rm -rf lib", { protect: ["docs/**"] })).decision).toBeUndefined();
  expect((await judge("rm -rf drafts", { disposable: ["drafts"] })).decision).toBeUndefined();
});

test("git is asked only when the answer depends on it", async () => {
  const project = Project.create({ "lib/a.js": "" });
  project.write({ "node_modules/a/index.js": "" });
  const withoutGit = { PATH: project.home };
  expect(await judgeIn(project, "rm -rf node_modules missing $TMPDIR/x", withoutGit)).toBeUndefined();
  expect(await judgeIn(project, "rm -rf lib", withoutGit)).toBe("ask");
  expect(await judgeIn(project, "rm -rf lib")).toBeUndefined();
});

test("a build directory is output unless it holds committed files", async () => {
  const project = Project.create({ "build/release.sh": "" });
  project.write({ "build/new.sh": "", "dist/a.js": "", "a [1] é/b.md": "" });
  symlinkSync(project.directory, `${project.home}/link`);
  expect(await judgeIn(project, "rm -rf dist")).toBeUndefined();
  expect(await judgeIn(project, "rm -rf build")).toBe("ask");
  expect(await judgeIn({ ...project, directory: `${project.home}/link` }, "rm -rf 'a [1] é'")).toBe("ask");
});
