import { parentPort } from "node:worker_threads";
import type { Config, Handler } from "@hooks/core";
import {
  type Answer,
  answerUnreadable,
  describeError,
  endRunningPrograms,
  type Payload,
  resolveHandlers,
  watchProgramsFromTheStart,
} from "@hooks/core/runtime";
import { type EventName, eventNames } from "@hooks/protocol/facts";
import { answerEvent } from "../answer-event.ts";
import { containHandlers, divertStdout } from "../command/contain.ts";
import { entrySettings } from "../entry-settings.ts";
import { runnerFiles } from "../layout.ts";
import { logOutcomes, logRunnerFailure } from "../log/log-outcomes.ts";
import { type ServerReply, serverReply } from "../server-reply.ts";
import type { FromThread, Host, ToThread } from "./messages.ts";
import { decodeInput } from "./template.ts";

const send = (message: FromThread): void => parentPort?.postMessage(message);

async function reportFailure(error: unknown, payload: Payload): Promise<string> {
  const failure = `the runner failed: ${describeError(error)}`;
  await logRunnerFailure(failure, payload, process.env);
  return failure;
}

async function answerInput(handlers: readonly Handler[], event: EventName, input: Payload): Promise<Answer> {
  let payload: Payload;
  try {
    payload = decodeInput(event, input);
  } catch (error) {
    const answer = answerUnreadable(handlers, event, describeError(error));
    await logOutcomes(answer.outcomes, { hook_event_name: event }, process.env);
    return answer;
  }
  return answerEvent(handlers, payload, { env: process.env });
}

async function replyTo(handlers: readonly Handler[], event: EventName, input: Payload): Promise<ServerReply> {
  try {
    return serverReply(handlers, event, await answerInput(handlers, event, input));
  } catch (error) {
    return { text: `hooks: ${await reportFailure(error, { hook_event_name: event })}`, failed: true };
  }
}

/** Runs the handlers for the server. The config loads only once its code can do no harm to stdout. */
export async function main(host: Host): Promise<void> {
  const exit = process.exit.bind(process);
  containHandlers((message) => void logRunnerFailure(`an error escaped a handler: ${message}`, {}, process.env));
  host.adaptBuiltins(divertStdout);
  watchProgramsFromTheStart();
  try {
    const compiled = host.load(runnerFiles.handlers) as { load(): Promise<{ default: Config }> };
    const handlers = resolveHandlers((await compiled.load()).default);
    parentPort?.on("message", async (message: ToThread): Promise<void> => {
      if (message.kind === "event") {
        return send({ kind: "reply", id: message.id, reply: await replyTo(handlers, message.event, message.input) });
      }
      endRunningPrograms();
      if (message.kind === "exit") exit();
    });
    const entries = Object.fromEntries(eventNames.map((event) => [event, entrySettings(handlers, event, false)]));
    send({ kind: "ready", entries });
  } catch (error) {
    send({ kind: "broken", failure: `${await reportFailure(error, {})}\nFix the config and run \`hooks sync\`.` });
    exit();
  }
}
