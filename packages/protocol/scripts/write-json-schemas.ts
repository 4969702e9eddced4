import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonSchemas } from "../src/json-schemas.ts";

for (const [name, schema] of Object.entries(jsonSchemas())) {
  const file = join(import.meta.dirname, "../dist/schemas", name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(schema, null, 2)}\n`);
}
