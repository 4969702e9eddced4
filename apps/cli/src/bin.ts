#!/usr/bin/env node
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { UserError } from "./user-error.ts";
import { version } from "./version.ts";

const program = new Command("hooks").description("Typed, fast Claude Code hooks.").version(version);

function enter(directory: string | undefined): void {
  if (directory === undefined) return;
  if (!existsSync(directory)) throw new UserError(`There is no directory ${resolve(directory)}.`);
  process.chdir(directory);
}

// Each command's code loads only when it runs.
function command(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("-C, --cwd <directory>", "act as if started in this directory")
    .option("-y, --yes", "skip prompts")
    .option("--json", "print JSON")
    .hook("preAction", (self) => enter(self.opts().cwd));
}

function syncingCommand(usage: string, description: string): Command {
  return command(usage, description)
    .option("--user", "act on your own hooks, which apply in every project")
    .option("--allow-downgrade", "replace a runner that a newer version built");
}

syncingCommand("init", "turn on the recommended handlers").action(async (options) =>
  (await import("./commands/init.ts")).init(options),
);
syncingCommand("add <names...>", "turn on handlers or presets").action(async (names, options) =>
  (await import("./commands/add.ts")).add(names, options),
);
syncingCommand("remove [names...]", "turn off handlers or presets")
  .option("--all", "take out everything that hooks put in")
  .action(async (names, options) => (await import("./commands/remove.ts")).remove(names, options));
syncingCommand("sync", "compile the config and update the wiring")
  .option("--check", "change nothing, and exit 1 if anything is out of date")
  .action(async (options) => (await import("./commands/sync.ts")).sync(options));

try {
  await program.parseAsync();
} catch (error) {
  const isExpected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  if (!isExpected) throw error;
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: error.message }));
  console.error(error.message);
  process.exitCode = 1;
}
// A timer that the user's config started must not keep the command alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
