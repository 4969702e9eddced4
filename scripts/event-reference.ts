import { type EventFacts, type EventName, eventNames, factsOf, jsonSchemas } from "../packages/protocol/src/index.ts";

type Schema = ReturnType<typeof jsonSchemas>[string];

const schemas = jsonSchemas();
const BLOCK_EFFECTS = {
  prevent: "stops the action",
  keepWorking: "keeps Claude working",
  feedback: "only tells Claude, since the action is over",
};

const code = (text: unknown): string => `\`${text}\``;
const codeList = (texts: readonly unknown[]): string => texts.map(code).join(", ");
const schemaAt = (path: string): Schema => schemas[path] as Schema;

function typeOf(schema: Schema): string {
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  const values = schema.enum ?? schema.examples;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" | ");
  if (schema.type === "array") return `${(schema.items as Schema | undefined)?.type ?? "object"}[]`;
  return [schema.type ?? "unknown"].flat().join(" | ");
}

function fieldsOf(schema: Schema | undefined): string[] {
  return Object.entries(schema?.properties ?? {})
    .filter(([name]) => !/^hook_?event_?name$/i.test(name))
    .map(([name, field]) => `${name}${schema?.required?.includes(name) ? "" : "?"}: ${typeOf(field as Schema)}`);
}

const inputFields = (event: EventName): string[] => fieldsOf(schemaAt(`events/${event}.input.json`));
const allInputs = eventNames.map(inputFields);
// An event may narrow a common field, so most events are enough.
const commonFields = [...new Set(allInputs.flat())].filter(
  (field) => allInputs.filter((fields) => fields.includes(field)).length > allInputs.length / 2,
);

function decisionsOf({ decisions, blockEffect }: EventFacts): string | undefined {
  return blockEffect && `${codeList(decisions)}. A deny ${BLOCK_EFFECTS[blockEffect]}.`;
}

function eventSection(event: EventName): string {
  const facts = factsOf(event);
  const specific = schemaAt(`events/${event}.output.json`).properties?.hookSpecificOutput as Schema | undefined;
  const rows = {
    Input: codeList(inputFields(event).filter((field) => !commonFields.includes(field))),
    Matcher: facts.matcherField && code(facts.matcherField),
    Decisions: decisionsOf(facts),
    Output: codeList(fieldsOf(specific)),
    Ignored: codeList([
      ...(facts.showsSystemMessage ? [] : ["systemMessage"]),
      ...(facts.honoursContinue ? [] : ["continue"]),
    ]),
    "Hook types": `${codeList(facts.hookTypes)}, with a default timeout of ${facts.defaultTimeout} s`,
  };
  const lines = Object.entries(rows).flatMap(([label, text]) => (text ? [`- ${label}: ${text}`] : []));
  return [`## ${event}`, "", ...lines].join("\n");
}

function toolLines(): string {
  const tools = Object.keys(schemas).flatMap((path) => /^tools\/(.+)\.input\.json$/.exec(path)?.[1] ?? []);
  return tools
    .map((tool) => `- **${tool}**: ${codeList(fieldsOf(schemaAt(`tools/${tool}.input.json`))) || "nothing"}`)
    .join("\n");
}

/** The text of docs/events.md. */
export function eventReference(): string {
  return `<!-- Generated from @hooks/protocol by \`npm run docs\`. -->

# Events

${eventNames.map((event) => `[${event}](#${event.toLowerCase()})`).join(", ")}, and the [tools](#tools).

Every input has \`hook_event_name\` and ${codeList(commonFields)}.

A field with \`?\` may be missing, and a later client may send values that are not listed. Output is what goes in
\`hookSpecificOutput\`, which a handler fills with [verdicts](writing-handlers.md#verdicts). Where \`systemMessage\` or
\`continue\` is ignored, so is \`notice\` or \`halt\`.

${eventNames.map(eventSection).join("\n\n")}

## Tools

The \`tool_input\` of each built-in tool.

${toolLines()}
`;
}
