import { type Command, InvalidArgumentError, Option } from "commander";
import { addCommand } from "./command.ts";

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("It has to be a whole number above 0.");
  return Number(value);
}

/** Options that say how Claude Code would have been started. */
export function withLaunchOptions(command: Command): Command {
  return command
    .option("--settings <file>", "add a settings file, as claude --settings does")
    .option("--plugin-dir <directory>", "add a plugin, as claude --plugin-dir does", collect)
    .option("--managed-dir <directory>", "read managed settings from here, and not the system's");
}

export function addDiagnosticCommands(program: Command): void {
  withLaunchOptions(addCommand(program, "doctor", "find hook wiring that cannot work")).action(async (options) =>
    (await import("../commands/doctor.ts")).doctor(options),
  );

  const fire = addCommand(program, "fire [event]", "send an event through your hooks, without running its tool call")
    .option("--payload <file>", "a saved payload, or - for stdin")
    .option("--tool <name>", "the tool that is called")
    .option("--command <text>", "the Bash command")
    .option("--file <path>", "the file, for Write unless --tool says otherwise")
    .option("--prompt <text>", "the user's prompt")
    .option("--set <field=value>", "set any field, as in source=resume or tool_input.timeout=5", collect)
    .option("--skill <name>", "as if this skill had been invoked", collect)
    .option("--agent <name>", "as if it happened inside this subagent")
    .option("--interactive", "as in a terminal session, which needs a trusted folder and cannot defer")
    .option("--models", "let prompt and agent hooks call a model")
    .addOption(
      new Option("--expect <result>", "exit 1 on any other result").choices([
        "deny",
        "ask",
        "allow",
        "defer",
        "halt",
        "pass",
      ]),
    );
  withLaunchOptions(fire).action(async (event, options) => (await import("../commands/fire.ts")).fire(event, options));

  addCommand(program, "log", "show what handlers decided in this project, and why")
    .option("-n, --limit <count>", "how many of the latest entries", wholeNumber, 20)
    .option("--all", "from every project")
    .option("--handler <name>", "only this handler's")
    .option("--session <id>", "only from the session whose id starts with this")
    .addOption(
      new Option("--decision <kind>", "only these").choices([
        "deny",
        "ask",
        "allow",
        "defer",
        "halt",
        "rewrite",
        "respond",
        "failure",
      ]),
    )
    .action(async (options) => (await import("../commands/log.ts")).log(options));
}
