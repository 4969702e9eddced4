import type { Command } from "commander";

export function addDiagnosticCommands(_program: Command): void {}
