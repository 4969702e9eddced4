import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@hooks/protocol";
import { ScratchProject, scratchDirectory } from "@hooks/testing/vitest";
import { execa } from "execa";
import { CLI, type Files, REPOSITORY, SYSTEM_PATH } from "./environment.ts";

export { scratchDirectory };

export interface Ran {
  readonly exitCode?: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A scratch directory inside a scratch home, where the built CLI and its runner are used as a user would. */
export class Project extends ScratchProject {
  constructor(home: string, name: string) {
    super(home, name, SYSTEM_PATH);
  }

  /** A git repository with these files committed. */
  static create(files: Files = {}, name = "app"): Project {
    const project = new Project(join(scratchDirectory(), "home"), name);
    project.write(files);
    project.commit();
    return project;
  }

  /** Every file under `name`, apart from git's own, with its content. */
  snapshot(name = "."): Record<string, string> {
    // Not `recursive`, which follows links in some versions of Node.
    const parts = readdirSync(this.path(name), { withFileTypes: true }).map((entry) => {
      const path = join(name, entry.name);
      if (entry.isFile()) return { [path]: this.read(path) };
      return entry.isDirectory() && path !== ".git" ? this.snapshot(path) : {};
    });
    return Object.assign({}, ...parts);
  }

  settings(): Settings {
    return JSON.parse(this.read(".claude/settings.json"));
  }

  clone(name: string, ...gitOptions: string[]): Project {
    this.git("clone", ...gitOptions, ".", join(this.home, name));
    return new Project(this.home, name);
  }

  run(
    program: string,
    args: readonly string[],
    options: { input?: string; env?: Record<string, string> } = {},
  ): Promise<Ran> {
    const env = { ...this.env, ...options.env };
    return execa(program, args, {
      cwd: this.directory,
      env,
      extendEnv: false,
      input: options.input ?? "",
      reject: false,
    });
  }

  hooks(...args: string[]): Promise<Ran> {
    return this.run(process.execPath, [CLI, ...args]);
  }

  /** Like `hooks`, but a failure throws. */
  async mustRun(...args: string[]): Promise<Ran> {
    const ran = await this.hooks(...args);
    if (ran.exitCode !== 0) throw new Error(`hooks ${args.join(" ")} failed:\n${ran.stderr}`);
    return ran;
  }

  /** Checks files as an editor does those that belong to no tsconfig.json. */
  typeCheck(...args: string[]): Promise<Ran> {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve"];
    return this.run(join(REPOSITORY, "node_modules/.bin/tsc"), [...flags, ...args]);
  }

  /** Syncs a config whose `handlers` list is this source text. All of `@hooks/core` is in scope as `core`. */
  async useHandlers(handlers: string, imports = ""): Promise<void> {
    const config = `import * as core from "@hooks/core";\n${imports}\nexport default core.defineConfig({ handlers: [${handlers}] });\n`;
    this.write({ ".claude/hooks.config.ts": config });
    await this.mustRun("sync");
  }

  /** Starts the runner as the client would, with this text on its stdin. */
  runRunner(input: string, ...args: string[]): Promise<Ran> {
    const env = { CLAUDE_PROJECT_DIR: this.directory };
    return this.run(process.execPath, [this.path(".claude/hooks/runner/run.cjs"), ...args], { input, env });
  }

  /** Sends a payload to the runner, as if it happened in this project. */
  async fire(payload: Record<string, unknown>, ...args: string[]): Promise<Ran & { output: unknown }> {
    const input = JSON.stringify({ ...payload, cwd: this.directory });
    const { exitCode, stdout, stderr } = await this.runRunner(input, String(payload.hook_event_name), ...args);
    return { exitCode, stdout, stderr, output: stdout.startsWith("{") ? JSON.parse(stdout) : undefined };
  }
}
