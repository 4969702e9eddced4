import { rmSync } from "node:fs";
import { join } from "node:path";
import rmGuard from "@hooks/rm-guard";
import { bash, payload, scratchProject } from "@hooks/testing/vitest";
import { expect, test } from "vitest";
import { writeFiles } from "../support/environment.ts";
import { stoppedBy } from "../support/guard-cases/stopped-by.ts";

const FILES = { ".gitignore": "vendor\n.trees\n.env\n", "a.js": "a" };

test("a nested repository may go once everything in it is pushed", async () => {
  const project = scratchProject(FILES);
  project.git("clone", ".", "vendor/lib");
  expect(await stoppedBy(project, "rm -rf vendor vendor/lib/.git; git clean -ffdx")).toBe("");
  project.write({ "vendor/lib/a.js": "changed" });
  expect(await stoppedBy(project, "rm -rf vendor")).toBe("rm-guard");
  expect(await stoppedBy(project, "git clean -fdx")).toBe("");
  project.git("-C", "vendor/lib", "commit", "-am", "Unpushed");
  expect(await project.dispatch(rmGuard(), bash("rm -rf vendor"))).toAsk("unpushed git history");
  expect(await stoppedBy(project, "rm -rf vendor/lib/.git")).toBe("rm-guard");
  expect(await stoppedBy(project, "git clean -ffdx")).toBe("git-guard");
  expect(await stoppedBy(project, "rm vendor/lib/a.js")).toBe("");
});

test("a worktree may go while it is clean", async () => {
  const project = scratchProject(FILES);
  project.git("worktree", "add", ".trees/t");
  project.write({ ".env": "A=1", ".trees/t/.env": "A=1" });
  expect(await stoppedBy(project, "git worktree remove .trees/t")).toBe("");
  project.write({ ".trees/t/.env": "A=only here" });
  expect(await stoppedBy(project, "git worktree remove .trees/t")).toBe("git-guard");
  rmSync(project.path(".trees/t/.env"));
  expect(await stoppedBy(project, "rm -rf .trees; git worktree remove -f t")).toBe("");
  project.write({ ".trees/t/a.js": "changed" });
  expect(await stoppedBy(project, "rm -rf .trees; git worktree remove -f t")).toBe("rm-guard git-guard");
  expect(await stoppedBy(project, "git reset --hard")).toBe("");
  expect(await stoppedBy(project, "cd .trees/t && git reset --hard")).toBe("git-guard");
});

test("a submodule is judged by its own status", async () => {
  const project = scratchProject(FILES);
  project.git("-c", "protocol.file.allow=always", "submodule", "add", scratchProject(FILES).path("."), "deps/sub");
  project.commit();
  const commands = [
    "rm -rf deps",
    "rm deps/sub/a.js",
    "git submodule deinit -f .",
    "git submodule foreach git reset --hard",
    "git reset --hard --recurse-submodules",
    "git rm -f deps/sub",
  ];
  for (const command of commands) expect(await stoppedBy(project, command), command).toBe("");
  project.write({ "deps/sub/a.js": "changed" });
  for (const command of commands) expect(await stoppedBy(project, command), command).not.toBe("");
  expect(await stoppedBy(project, "git reset --hard")).toBe("");
});

test("without git, everything but build output is unsaved", async () => {
  const project = scratchProject({ "src/a.js": "a", "dist/a.js": "a", "note.txt": "a" });
  rmSync(project.path(".git"), { recursive: true });
  expect(await stoppedBy(project, "rm -rf dist note.txt; git reset --hard")).toBe("");
  expect(await stoppedBy(project, "rm -rf src")).toBe("rm-guard");
});

test.each(["event", "settings"])("a directory added by %s is judged as a project", async (way) => {
  const project = scratchProject(FILES);
  const added = join(project.home, "lib");
  project.git("clone", ".", added);
  expect(await stoppedBy(project, `rm ${added}/a.js`)).toBe("rm-guard");
  if (way === "event") await project.dispatch(rmGuard(), payload("DirectoryAdded", { directory: added }));
  else project.write({ ".claude/settings.local.json": '{ "permissions": { "additionalDirectories": ["~/lib"] } }' });
  expect(await stoppedBy(project, `rm ${added}/a.js`)).toBe("");
  writeFiles(added, { "a.js": "changed" });
  expect(await stoppedBy(project, `rm ${added}/a.js`)).toBe("rm-guard");
});
