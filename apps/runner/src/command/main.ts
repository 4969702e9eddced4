import type { Config, Handler } from "@hooks/core";
import {
  type Answer,
  answerUnreadable,
  describeError,
  dispatch,
  endRunningPrograms,
  failsClosed,
  type Payload,
  subscriptions,
} from "@hooks/core/runtime";
import { type EventName, eventNames, isEventName } from "@hooks/protocol/facts";
import { type Installation, installedHandlers, withoutRepeats } from "../installation.ts";
import { BACKGROUND_FLAG } from "../layout.ts";
import { containHandlers, divertStdout } from "./contain.ts";
import { readStdin, writeAll } from "./descriptors.ts";
import type { Launch } from "./launch.ts";
import { type CommandResult, renderCommandResult } from "./render.ts";

const SILENCE: CommandResult = { stdout: "", stderr: "", exitCode: 0 };

function isGuarded(handlers: readonly Handler[], event: EventName, background: boolean): boolean {
  return subscriptions(handlers, event, background).some((subscription) => failsClosed(event, subscription));
}

function readPayload(wiredEvent: string | undefined): Payload {
  const payload: unknown = JSON.parse(readStdin());
  if (typeof payload !== "object" || !payload || Array.isArray(payload)) throw new Error("it is not a JSON object");
  const named = (payload as Payload).hook_event_name;
  if (typeof named === "string") return payload as Payload;
  if (!wiredEvent) throw new Error("it names no event");
  return { ...payload, hook_event_name: wiredEvent };
}

async function answerStdin(
  handlers: Handler[],
  installation: Installation,
  args: readonly string[],
): Promise<CommandResult> {
  const background = args.includes(BACKGROUND_FLAG);
  const wiredEvent = args.find(isEventName);
  const render = (event: EventName, answer: Answer): CommandResult =>
    renderCommandResult(event, answer, isGuarded(handlers, event, background));
  let payload: Payload;
  try {
    payload = readPayload(wiredEvent);
  } catch (error) {
    // A JSON error quotes the input, which may be private.
    const why = `the event on stdin is unreadable: ${error instanceof SyntaxError ? "it is not valid JSON" : describeError(error)}`;
    if (wiredEvent) return render(wiredEvent, answerUnreadable(handlers, wiredEvent, why, background));
    const mayBeGuarded = eventNames.some((event) => isGuarded(handlers, event, background));
    return { stdout: "", stderr: `hooks: ${why}\n`, exitCode: mayBeGuarded ? 2 : 1 };
  }
  const event = payload.hook_event_name;
  if (!isEventName(event)) return SILENCE;
  const { env } = process;
  return render(
    event,
    await dispatch(withoutRepeats(handlers, event, installation, env), payload, { env, background }),
  );
}

/** Answers the one event on stdin, and exits. The config loads only once its code can do no harm to stdout. */
export async function runCommandHook(
  loadConfig: () => Promise<{ default: Config }>,
  scope: Installation["scope"],
  launch: Launch,
): Promise<never> {
  const exit = process.exit.bind(process);
  const strayErrors: string[] = [];
  containHandlers((message) => strayErrors.push(`hooks: an error escaped a handler: ${message}\n`));
  launch.adaptBuiltins(divertStdout);
  let exitCode = 1;
  try {
    const installation = { scope, directory: launch.directory };
    const handlers = installedHandlers((await loadConfig()).default, installation);
    const result = await answerStdin(handlers, installation, launch.args);
    if (result.stdout) writeAll(1, result.stdout);
    exitCode = result.exitCode;
    if (result.stderr || strayErrors.length > 0) writeAll(2, result.stderr + strayErrors.join(""));
  } catch (error) {
    // Exit 1 blocks exactly where it should: on the entries that carry `onFailure: "block"`.
    writeAll(2, `hooks: the runner failed: ${describeError(error)}\nFix the config and run \`hooks sync\`.\n`);
  } finally {
    endRunningPrograms();
    launch.saveCaches();
  }
  return exit(exitCode);
}
