import { cpSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/environment.ts";
import { bashCall } from "../support/payloads.ts";
import { Project, scratchDirectory } from "../support/project.ts";

const TEN_MINUTES = 600_000;

// Package managers get this machine's own settings, to reach its registry. The `hooks` that they install does not.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|pnpm_|NODE_ENV|NODE_PATH)/i.test(name)),
);
const run = (cwd, program, ...args) => execa(program, args, { cwd, env, extendEnv: false });

async function expectWorkingCommand(directory) {
  const project = Project.create();
  project.write({ "drafts/a.md": "" });
  expect(await project.run(join(directory, "node_modules/.bin/hooks"), ["init"])).toMatchObject({ exitCode: 0 });
  expect((await project.fire(bashCall("rm -rf drafts"))).stdout).toContain("drafts/ holds 1 untracked file");
  return project;
}

test("npm installs a working command from the git URL, which builds the same runner as a checkout", {
  timeout: TEN_MINUTES,
}, async () => {
  const source = Project.create();
  const { stdout } = await run(REPOSITORY, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const name of stdout.split("\0").filter((file) => file && existsSync(join(REPOSITORY, file))))
    cpSync(join(REPOSITORY, name), source.path(name));
  source.commit();
  const directory = scratchDirectory();
  await run(directory, "npm", "install", "--prefix", ".", `git+file://${source.directory}`);
  const project = await expectWorkingCommand(directory);
  expect(await project.hooks("sync", "--check")).toMatchObject({ exitCode: 0 });
});

test("npm installs a working command from packed tarballs", { timeout: TEN_MINUTES }, async () => {
  const directory = scratchDirectory();
  const packed = join(directory, "packed");
  mkdirSync(packed);
  await run(
    REPOSITORY,
    "npm",
    "run",
    "pnpm",
    "--",
    "--filter=./packages/*",
    "--filter=./apps/*",
    "pack",
    "--pack-destination",
    packed,
  );
  await run(directory, "npm", "install", "--prefix", ".", ...readdirSync(packed).map((name) => join(packed, name)));
  await expectWorkingCommand(directory);
});
