import type { Command } from "commander";
import { addCommand } from "./command.ts";

export function addGuardCommands(program: Command): void {
  addCommand(program, "explain <command>", "show what a command would run and touch, and what each guard says")
    .showHelpAfterError("The command goes in quotes, as in `hooks explain 'rm -rf dist'`.")
    .option("--powershell", "read the command as PowerShell")
    .option("--user", "ask your own guards, which apply in every project")
    .action(async (command, options) => (await import("../commands/explain.ts")).explain(command, options));
  addCommand(program, "restore [path]", "list the copies that rm-guard kept, or bring a file or directory back")
    .option("--from <copy>", "use this copy instead of the newest")
    .option("--to <path>", "put it here instead")
    .action(async (path, options) => (await import("../commands/restore.ts")).restore(path, options));
}
