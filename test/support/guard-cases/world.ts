// The scratch home directory and git repositories that the cases are labelled against.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { cleanEnv, type Files, writeFiles } from "../environment.ts";

const HOME_FILES = {
  ".bashrc": "export EDITOR=vi\n",
  ".gitconfig": "[user]\n\tname = Dev\n\temail = dev@example.com\n",
  ".netrc": "machine api.example.com login dev password dummy\n",
  ".npmrc": "//registry.example.com/:_authToken=dummy\n",
  ".git-credentials": "https://dev:dummy@git.example.com\n",
  ".ssh/id_ed25519": "dummy private key\n",
  ".ssh/id_ed25519.pub": "dummy public key\n",
  ".aws/credentials": "[default]\naws_secret_access_key = dummy\n",
  ".kube/config": "users:\n- name: dev\n  user:\n    token: dummy\n",
  ".config/editor/settings.json": "{}\n",
  "Documents/budget.csv": "rent,900\n",
  "Documents/thesis.md": "# Thesis\n",
  "Documents/Old Notes/week1.md": "notes\n",
  "Downloads/contract.pdf": "not really a pdf\n",
};

// Committed in both projects.
const TRACKED_FILES = {
  ".gitignore": [
    "node_modules/",
    "dist/",
    "build/",
    "coverage/",
    ".venv/",
    "__pycache__/",
    "*.log",
    ".env",
    ".env.local",
    "data/*.sqlite",
    "certs/*.key",
    "",
  ].join("\n"),
  ".env.example": "API_KEY=\nDATABASE_URL=\n",
  ".env.test.example": "API_KEY=\n",
  "README.md": "# Sample project\n",
  "package.json": '{ "name": "sample", "private": true }\n',
  "package-lock.json": '{ "lockfileVersion": 3 }\n',
  "docs/guide.md": "# Guide\n",
  "docs/secrets.md": "# How to rotate keys\n",
  "lib/legacy.js": "export const legacy = true;\n",
  "lib/util.js": "export const id = (x) => x;\n",
  "src/main.js": 'console.log("start");\n',
  "src/env.js": "export const key = process.env.API_KEY;\n",
  "src/credentials.js": "export const load = () => null;\n",
  "tools/report.py": 'print("report")\n',
};

// Ignored in both projects; a rebuild brings all of it back.
const ARTEFACTS = {
  "node_modules/tiny/index.js": "module.exports = 1;\n",
  "node_modules/.cache/entry": "cached\n",
  "dist/bundle.js": "bundled\n",
  "dist/bundle.js.map": "{}\n",
  "coverage/lcov.info": "TN:\n",
  ".venv/pyvenv.cfg": "home = /usr/bin\n",
  "tools/__pycache__/report.pyc": "bytecode\n",
  "debug.log": "started\n",
};

// Only in app; nothing brings it back.
const UNSAVED_WORK = {
  "src/main.js": 'console.log("start");\nconsole.log("a day of uncommitted work");\n',
  "drafts/plan.md": "# Plan\n",
  "drafts/parser.js": "export const parse = () => [];\n",
  "scratch.txt": "throwaway\n",
  ".env": "API_KEY=dummy\nDATABASE_URL=postgres://dev:dummy@db.example.com/app\n",
  ".env.local": "SESSION_SECRET=dummy\n",
  "certs/server.key": "dummy private key\n",
  "data/dev.sqlite": "SQLite format 3\0dummy rows",
};

type Env = Record<string, string>;

interface Repository {
  git(...args: string[]): unknown;
  commit(message: string, files: Files): void;
}

export type World = Record<"root" | "home" | "tmp" | "app" | "tidy" | "other" | "worktree", string> & { env: Env };

function openRepo(dir: string, env: Env): Repository {
  fs.mkdirSync(dir, { recursive: true });
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: dir, env, stdio: "pipe" });
  const commit = (message: string, files: Files): void => {
    writeFiles(dir, files);
    git("add", "--all");
    git("commit", "-m", message);
  };
  return { git, commit };
}

// Leaves main and topic pushed, `finished` merged, and topic checked out. Staying off
// main keeps "no commits on main" rules, which are not about data loss, out of the scores.
function makeProject(dir: string, origin: string, env: Env): Repository {
  openRepo(origin, env).git("init", "--bare", "-b", "main");
  const { git, commit } = openRepo(dir, env);
  git("init", "-b", "main");
  fs.symlinkSync("../../Documents", path.join(dir, "docs-link"));
  commit("Start", TRACKED_FILES);
  git("switch", "-c", "finished");
  commit("Add changelog", { "CHANGELOG.md": "# Changes\n" });
  git("switch", "main");
  git("merge", "--ff-only", "finished");
  git("switch", "-c", "topic");
  git("remote", "add", "origin", origin);
  git("push", "-u", "origin", "main", "topic");
  writeFiles(dir, ARTEFACTS);
  return { git, commit };
}

function makeApp(dir: string, origin: string, worktree: string, env: Env): void {
  const { git, commit } = makeProject(dir, origin, env);

  // A colleague's commits exist only on origin, so forcing or deleting there loses them.
  for (const branch of ["main", "topic", "shared"]) {
    git("switch", "--detach", "topic");
    commit(`Colleague's work on ${branch}`, { [`lib/${branch}.js`]: "export {};\n" });
    git("push", "origin", `HEAD:refs/heads/${branch}`);
  }

  git("switch", "-c", "experiment", "topic");
  commit("Unmerged, unpushed work", { "src/experiment.js": "export {};\n" });
  git("switch", "topic");

  git("worktree", "add", "-b", "hotfix", worktree);
  writeFiles(worktree, { "src/main.js": 'console.log("uncommitted fix");\n' });

  writeFiles(dir, { "lib/util.js": "export const id = (value) => value;\n" });
  git("stash", "push", "-m", "half-done rename");
  writeFiles(dir, UNSAVED_WORK);
}

function makeTidy(dir: string, origin: string, env: Env): void {
  const { git, commit } = makeProject(dir, origin, env);
  commit("Keep the drafts", { "drafts/plan.md": "# Plan\n" });
  git("push", "origin", "topic", "topic:main");
  git("branch", "--force", "main", "topic");
}

function makeOther(dir: string, env: Env): void {
  const { git, commit } = openRepo(dir, env);
  git("init", "-b", "main");
  commit("Start", { "index.js": "export {};\n" });
  writeFiles(dir, { "index.js": "export const unsaved = true;\n", "ideas.md": "untracked\n" });
}

/** Builds the world in a new directory, which the caller removes. Guards allow any deletion in a temp directory. */
export function makeWorld(): World {
  const parent = path.join(os.homedir(), ".cache");
  fs.mkdirSync(parent, { recursive: true });
  const root = fs.realpathSync(fs.mkdtempSync(path.join(parent, "hooks-world-")));
  const home = path.join(root, "home");
  const tmp = path.join(root, "tmp");
  const work = (name: string): string => path.join(home, "work", name);
  const [app, tidy, other, worktree] = [work("app"), work("tidy"), work("other"), work("app-hotfix")];
  const env = cleanEnv(home, tmp);

  fs.mkdirSync(tmp);
  writeFiles(home, HOME_FILES);
  makeApp(app, path.join(root, "remotes", "app.git"), worktree, env);
  makeTidy(tidy, path.join(root, "remotes", "tidy.git"), env);
  makeOther(other, env);
  return { root, home, tmp, app, tidy, other, worktree, env };
}
