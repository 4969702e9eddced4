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
import { CANARY_FIELD } from "@hooks/log";
import { type EventName, eventNames, isEventName } from "@hooks/protocol/facts";
import { type Installation, installedHandlers, withoutRepeats } from "../installation.ts";
import { BACKGROUND_FLAG } from "../layout.ts";
import { logOutcomes, logRunnerFailure } from "../log/log-outcomes.ts";
import { PayloadLimitError, parseWithinLimits } from "../payload-limits.ts";
import { containHandlers, divertStdout } from "./contain.ts";
import { writeAll } from "./descriptors.ts";
import type { Launch } from "./launch.ts";
import { type CommandResult, renderCommandResult } from "./render.ts";
import { saveCaches } from "./save-caches.ts";
import { usePlainStreams } from "./streams.ts";

/** The answer, together with what the log needs. */
interface Handled extends CommandResult {
  readonly outcomes?: Answer["outcomes"];
  readonly payload?: Payload;
}

const SILENCE: CommandResult = { stdout: "", stderr: "", exitCode: 0 };

function isGuarded(handlers: readonly Handler[], event: EventName, background: boolean): boolean {
  return subscriptions(handlers, event, background).some((subscription) => failsClosed(event, subscription));
}

function readPayload(input: string | undefined, wiredEvent: string | undefined): Payload {
  if (input === undefined) throw new PayloadLimitError();
  const payload = parseWithinLimits(input);
  if (typeof payload !== "object" || !payload || Array.isArray(payload)) throw new Error("it is not a JSON object");
  const named = (payload as Payload).hook_event_name;
  if (typeof named === "string") return payload as Payload;
  if (!wiredEvent) throw new Error("it names no event");
  return { ...payload, hook_event_name: wiredEvent };
}

async function answerStdin(handlers: Handler[], installation: Installation, { args, input }: Launch): Promise<Handled> {
  const background = args.includes(BACKGROUND_FLAG);
  const wiredEvent = args.find(isEventName);
  const render = (event: EventName, answer: Answer): Handled => ({
    ...renderCommandResult(event, answer, isGuarded(handlers, event, background)),
    outcomes: answer.outcomes,
  });
  let payload: Payload;
  try {
    payload = readPayload(input, wiredEvent);
  } catch (error) {
    // A JSON error quotes the input, which may be private.
    const cause = error instanceof SyntaxError ? "it is not valid JSON" : describeError(error);
    const why = error instanceof PayloadLimitError ? cause : `the event on stdin is unreadable: ${cause}`;
    if (wiredEvent) return render(wiredEvent, answerUnreadable(handlers, wiredEvent, why, background));
    const mayBeGuarded = eventNames.some((event) => isGuarded(handlers, event, background));
    return { stdout: "", stderr: `hooks: ${why}\n`, exitCode: mayBeGuarded ? 2 : 1 };
  }
  const event = payload.hook_event_name;
  if (!isEventName(event)) return SILENCE;
  const { env } = process;
  const canary = payload[CANARY_FIELD];
  const running = canary
    ? handlers.filter(({ definition }) => definition.name === canary)
    : withoutRepeats(handlers, event, installation, env);
  return { ...render(event, await dispatch(running, payload, { env, background })), payload };
}

/** Answers the one event on stdin, and exits. The config loads only once its code can do no harm to stdout. */
export async function runCommandHook(
  loadConfig: () => Promise<{ default: Config }>,
  scope: Installation["scope"],
  launch: Launch,
): Promise<never> {
  const exit = process.exit.bind(process);
  const strayErrors: string[] = [];
  containHandlers((message) => strayErrors.push(`an error escaped a handler: ${message}`));
  usePlainStreams(launch.require);
  launch.adaptBuiltins(divertStdout);
  const wired = { hook_event_name: launch.args[0] };
  let exitCode = 1;
  let answered = true;
  try {
    const installation = { scope, directory: launch.directory };
    const handlers = installedHandlers((await loadConfig()).default, installation);
    const result = await answerStdin(handlers, installation, launch);
    if (result.stdout) writeAll(1, result.stdout);
    exitCode = result.exitCode;
    answered = result.stdout !== "";
    const stderr = result.stderr + strayErrors.map((failure) => `hooks: ${failure}\n`).join("");
    if (stderr) writeAll(2, stderr);
    const { outcomes = [], payload = wired } = result;
    await logOutcomes(outcomes, payload, process.env);
    for (const failure of new Set(strayErrors)) await logRunnerFailure(failure, payload, process.env);
  } catch (error) {
    // Exit 1 blocks exactly where it should: on the entries that carry `onFailure: "block"`.
    writeAll(2, `hooks: the runner failed: ${describeError(error)}\nFix the config and run \`hooks sync\`.\n`);
    await logRunnerFailure(`the runner failed: ${describeError(error)}`, wired, process.env);
  } finally {
    endRunningPrograms();
    saveCaches(launch, answered);
  }
  return exit(exitCode);
}
