import * as z from "zod/mini";
import {
  flag,
  maybeFlag,
  maybeNumber,
  maybeRecord,
  maybeText,
  maybeTexts,
  number,
  oneOf,
  open,
  text,
} from "../lenient.ts";

const questions = z.array(
  open({
    question: text,
    header: text,
    options: z.array(open({ label: text, description: text, preview: maybeText })),
    multiSelect: flag,
  }),
);
const answers = z.record(text, text);
const resource = { uri: text, name: text, mimeType: maybeText };
const resourceAddress = open({ server: text, uri: text });

/** Tools that reach the web, an MCP server or the user. */
export const outsideTools = {
  WebFetch: {
    input: open({ url: text, prompt: text, offset: maybeNumber }),
    response: open({ url: text, bytes: number, code: number, codeText: text, result: text, durationMs: number }),
  },
  WebSearch: {
    input: open({ query: text, allowed_domains: maybeTexts, blocked_domains: maybeTexts }),
    response: open({ query: text, results: z.array(z.unknown()), durationSeconds: number }),
  },
  AskUserQuestion: {
    input: open({ questions, answers: z.optional(answers), annotations: maybeRecord, metadata: maybeRecord }),
    response: open({ questions, answers, annotations: maybeRecord }),
  },
  PushNotification: {
    input: open({ message: text, status: z.optional(oneOf("proactive")) }),
    response: open({ message: text, pushSent: maybeFlag, localSent: maybeFlag }),
  },
  ListMcpResourcesTool: {
    input: open({ server: maybeText }),
    response: z.array(open({ ...resource, description: maybeText, server: text })),
  },
  ReadMcpResourceTool: {
    input: resourceAddress,
    response: open({ contents: z.array(open({ uri: text, mimeType: maybeText, text: maybeText })), error: maybeText }),
  },
};
