import { inspect, isDeepStrictEqual } from "node:util";
import type { Verdict } from "@hooks/core";
import type { Result } from "./result.ts";

/** A part of the text, or a pattern for it. */
type Text = string | RegExp;

export interface HookMatchers<Returned = unknown> {
  toDeny(reason?: Text): Returned;
  toAsk(reason?: Text): Returned;
  toAllow(reason?: Text): Returned;
  toDefer(): Returned;
  /** Text for Claude. */
  toAddContext(text?: Text): Returned;
  /** Text for the user. */
  toNotify(text?: Text): Returned;
  /** Exactly this verdict, such as `rewriteInput({ command: "ls" })`. */
  toSay(verdict: Verdict): Returned;
  toBeSilent(): Returned;
  /** A handler threw, timed out or said what the event cannot carry. That fails every other matcher. */
  toHaveFailed(cause?: Text): Returned;
}

interface Judgement {
  readonly pass: boolean;
  message(): string;
}

type Matcher = (this: { readonly isNot: boolean }, received: unknown, expected?: unknown) => Judgement;

const show = (value: unknown): string => inspect(value, { depth: 6, breakLength: Number.POSITIVE_INFINITY });

function fits(text: string | undefined, wanted: Text | undefined): boolean {
  if (text === undefined || wanted === undefined) return text !== undefined;
  return typeof wanted === "string" ? text.includes(wanted) : text.search(wanted) >= 0;
}

function transcript({ outcomes }: Result): string {
  if (outcomes.length === 0) return "  No handler ran. Check the event's name and the matcher.";
  const lines = outcomes.flatMap(({ handler, verdicts, failure }) => {
    if (failure !== undefined) return [`${handler} failed: ${failure}`];
    if (verdicts.length === 0) return [`${handler} said nothing`];
    return verdicts.map(({ kind, value }) => `${handler} said ${kind}: ${show(value)}`);
  });
  return lines.map((line) => `  ${line}`).join("\n");
}

function matcher<Expected>(
  wish: string,
  holds: (result: Result, expected: Expected) => boolean,
  expectsFailure = false,
): Matcher {
  return function (this: { readonly isNot: boolean }, received: unknown, expected?: unknown): Judgement {
    if (received instanceof Promise) throw new Error("The result is still a promise. Put `await` before it.");
    if (!Array.isArray(Object(received).failures)) {
      throw new Error(`Expected the result of run() or project.dispatch(), and got ${show(received)}.`);
    }
    const result = received as Result;
    // A guard that crashes asks, and a crashed handler denies nothing. Neither may pass for the real thing.
    const broke = !expectsFailure && result.failures.length > 0;
    const wanted = `${this.isNot ? "not " : ""}to ${wish}${expected === undefined ? "" : ` with ${show(expected)}`}`;
    return {
      pass: broke ? this.isNot : holds(result, expected as Expected),
      message: (): string => `Expected the handlers ${wanted}, but:\n${transcript(result)}`,
    };
  };
}

const decides = (decision: string): Matcher =>
  matcher<Text | undefined>(decision, (result, reason) => result.decision === decision && fits(result.reason, reason));

const verdictsOf = ({ outcomes }: Result): Verdict[] => outcomes.flatMap(({ verdicts }) => verdicts);

export const matchers: Record<keyof HookMatchers, Matcher> = {
  toDeny: decides("deny"),
  toAsk: decides("ask"),
  toAllow: decides("allow"),
  toDefer: decides("defer"),
  toAddContext: matcher<Text | undefined>("add context", ({ context }, text) => fits(context, text)),
  toNotify: matcher<Text | undefined>("notify the user", ({ notice }, text) => fits(notice, text)),
  toSay: matcher<Verdict>("answer", (result, wanted) =>
    verdictsOf(result).some((verdict) => isDeepStrictEqual(verdict, JSON.parse(JSON.stringify(wanted)))),
  ),
  toBeSilent: matcher("be silent", (result) => verdictsOf(result).length === 0),
  toHaveFailed: matcher<Text | undefined>(
    "fail",
    ({ failures }, cause) => failures.some((failure) => fits(failure, cause)),
    true,
  ),
};
