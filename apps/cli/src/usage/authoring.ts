import type { Command } from "commander";
import { addCommand } from "./command.ts";

export function addAuthoringCommands(program: Command): void {
  addCommand(program, "list", "show each active handler, and where it came from")
    .option("--user", "show your own hooks, which apply in every project")
    .action(async (options) => (await import("../commands/list.ts")).list(options));
}
