import { describeIssue, issuesOf } from "@hooks/core/check";
import { type AcceptedOutput, acceptedOutputSchema, type EventName } from "@hooks/protocol";

export type Stdout =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "json"; readonly output: AcceptedOutput }
  | { readonly kind: "broken"; readonly problem: string };

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Several lines of JSON, none of which is an answer, are a program's ordinary output. */
function isJsonLog(event: EventName, text: string): boolean {
  const schema = acceptedOutputSchema(event);
  const values = text
    .split("\n")
    .filter((line) => line.trim())
    .map(parseJson);
  return values.every((value) => value !== undefined && Object.keys(schema.safeParse(value).data ?? {}).length === 0);
}

/** Only text that starts with `{` and ends with `}` is taken for JSON. */
export function readStdout(event: EventName, stdout: string): Stdout {
  const text = stdout.trim();
  if (!text.startsWith("{") || !text.endsWith("}")) return { kind: "text", text };
  const value = parseJson(text);
  if (value === undefined) {
    return isJsonLog(event, text)
      ? { kind: "text", text }
      : { kind: "broken", problem: "its output is not valid JSON" };
  }
  const schema = acceptedOutputSchema(event);
  const issues = issuesOf(schema, value);
  if (issues.length === 0) return { kind: "json", output: schema.parse(value) };
  return { kind: "broken", problem: `its output is invalid: ${issues.map(describeIssue).join("; ")}` };
}
