import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventReference } from "./event-reference.ts";

writeFileSync(join(import.meta.dirname, "../docs/events.md"), eventReference());
