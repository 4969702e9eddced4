import * as z from "zod/mini";
import { eventNames } from "./facts/events.ts";
import { inputSchemas } from "./input.ts";
import { outputSchema } from "./output.ts";
import { settingsSchema } from "./settings.ts";
import { toolSchemas } from "./tools/index.ts";

/** Every schema as JSON Schema, keyed by its path under `@hooks/protocol/schemas/`. */
export function jsonSchemas(): Record<string, z.core.JSONSchema.BaseSchema> {
  const schemas: Record<string, z.ZodMiniType> = { "settings.json": settingsSchema };
  for (const event of eventNames) {
    schemas[`events/${event}.input.json`] = inputSchemas[event];
    schemas[`events/${event}.output.json`] = outputSchema(event);
  }
  for (const [tool, { input, response }] of Object.entries(toolSchemas)) {
    schemas[`tools/${tool}.input.json`] = input;
    schemas[`tools/${tool}.response.json`] = response;
  }
  return Object.fromEntries(Object.entries(schemas).map(([path, schema]) => [path, z.toJSONSchema(schema)]));
}
