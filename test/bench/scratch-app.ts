import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, cleanEnv, type Files, writeFiles } from "../support/environment.ts";
import type { Place } from "../support/transports.ts";

/** A git repository with a home of its own, under `root`. It is synced if the files hold a config. */
export function scratchApp(root: string, files: Files): Place {
  const [directory, tmp] = [join(root, "home/app"), join(root, "tmp")];
  const env = cleanEnv(join(root, "home"), tmp);
  mkdirSync(tmp, { recursive: true });
  writeFiles(directory, { "README.md": "# App\n", ...files });
  const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { cwd: directory, env });
  run("git", "init", "--quiet");
  if (".claude/hooks.config.ts" in files) run(process.execPath, CLI, "sync");
  run("git", "add", "--all");
  run("git", "commit", "--quiet", "--message", "Start");
  return { directory, env };
}

/** A running process's resident memory in MB, now or at its peak. It needs Linux. */
export function memoryOf(pid: number | undefined, which: "VmRSS" | "VmHWM" = "VmRSS"): number {
  const status = process.platform === "linux" ? readFileSync(`/proc/${pid}/status`, "utf8") : "";
  return Number(new RegExp(`${which}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}
