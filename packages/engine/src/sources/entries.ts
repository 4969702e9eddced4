import { describeIssue, issuesOf, suggest } from "@hooks/core/check";
import { type EventName, eventNames, factsOf, type Hook, hookSchema, isEventName } from "@hooks/protocol";
import * as z from "zod/mini";
import type { Declared, Entry, Fault, JsonPath, Source } from "../model.ts";
import { asObject } from "./json.ts";

const eventsSchema = z.nullish(z.record(z.string(), z.unknown()));
const groupsSchema = z.nullable(z.array(z.unknown()));
const groupSchema = z.object({ matcher: z.optional(z.string()), hooks: z.array(z.unknown()) });

function describe(issue: z.core.$ZodIssue, path: JsonPath): string {
  const types = factsOf("PreToolUse").hookTypes;
  const isType = issue.code === "invalid_union" && path.at(-1) === "type";
  const message = isType ? `expected one of ${types.join(", ")}` : issue.message;
  return describeIssue({ ...issue, message, path: [...path] });
}

export function faultsOf(schema: z.core.$ZodType, value: unknown, source: Source, base: JsonPath): Fault[] {
  return issuesOf(schema, value).map((issue) => {
    const path = [...base, ...(issue.path as JsonPath)];
    return { source, path, kind: "invalid", message: describe(issue, path), voidsFile: true };
  });
}

/** The hooks of one `hooks` object. The client drops an invalid one, and under some events the whole file with it. */
export function readEntries(source: Source, events: unknown, base: JsonPath = ["hooks"]): Declared {
  const entries: Entry[] = [];
  const faults = faultsOf(eventsSchema, events, source, base).map((fault): Fault => ({ ...fault, voidsFile: false }));

  function readEvent(event: EventName, groups: unknown): void {
    const voidsFile = factsOf(event).invalidEntryVoidsFile === true;
    const isValid = (schema: z.core.$ZodType, value: unknown, path: JsonPath): boolean => {
      const found = faultsOf(schema, value, source, path);
      faults.push(...found.map((fault) => ({ ...fault, voidsFile })));
      return found.length === 0;
    };
    if (!isValid(groupsSchema, groups, [...base, event])) return;
    for (const [index, group] of ((groups ?? []) as z.output<typeof groupSchema>[]).entries()) {
      if (!isValid(groupSchema, group, [...base, event, index])) continue;
      for (const [at, hook] of group.hooks.entries()) {
        const path = [...base, event, index, "hooks", at];
        if (isValid(hookSchema, hook, path))
          entries.push({ source, path, event, matcher: group.matcher, hook: hook as Hook });
      }
    }
  }

  for (const [event, groups] of Object.entries(asObject(events))) {
    if (isEventName(event)) readEvent(event, groups);
    else {
      const message = `there is no event "${event}". ${suggest(event, eventNames)}`;
      faults.push({ source, path: [...base, event], kind: "unknownEvent", message, voidsFile: false });
    }
  }
  return { entries, faults };
}

/** Joins what one file declares, and turns all of it off if a fault voids the file. */
export function wholeFile(...parts: readonly Partial<Declared>[]): Declared {
  const entries = parts.flatMap((part) => part.entries ?? []);
  const faults = parts.flatMap((part) => part.faults ?? []);
  const fatal = faults.find(({ voidsFile }) => voidsFile);
  if (!fatal) return { entries, faults };
  const off = { kind: "voidFile", why: `a mistake voids its whole file: ${fatal.message}`, place: fatal } as const;
  return { entries: entries.map((entry) => ({ ...entry, off })), faults };
}
