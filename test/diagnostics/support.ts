import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../support/environment.ts";
import { Project } from "../support/project.ts";

export const SETTINGS = ".claude/settings.json";

export const command = (text, fields = {}) => ({ type: "command", command: text, ...fields });
export const settingsOf = (hooks, others = {}) => JSON.stringify({ hooks, ...others }, undefined, 2);
export const group = (matcher, ...hooks) => ({ matcher, hooks });

/** A project whose PATH holds only a few programs, so that no `claude` of the machine's is found. */
export function bareProject(files = {}, name = "app") {
  const project = Project.create(files, name);
  const bin = join(project.home, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const program of ["git", "sh", "cat", "touch", "sleep", "env"]) {
    symlinkSync(project.git("-c", `alias.where=!command -v ${program}`, "where").trim(), join(bin, program));
  }
  project.env.PATH = bin;
  return project;
}

/** Runs a command that reads settings, with the machine's managed ones left out. */
export function inspect(project, args, options) {
  return project.run(process.execPath, [CLI, ...args, "--managed-dir", project.home], options);
}

export async function inspectJson(project, args, options) {
  const { stdout, exitCode } = await inspect(project, [...args, "--json"], options);
  return { exitCode, ...JSON.parse(stdout) };
}
