import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Payload } from "@hooks/core/runtime";
import { biome } from "../../packages/lint-on-write/src/tools/biome.ts";
import { type Files, writeFiles } from "../support/environment.ts";
import type { Place } from "../support/transports.ts";
import { after, type Call, eventIn, onFile, presetConfig, sampleApp, sourceOf } from "./inputs.ts";
import { milliseconds, ratio, roundsFor, timeInterleaved } from "./measure.ts";
import { emptyStart, run, runnerStart } from "./processes.ts";
import { printTable } from "./scratch-app.ts";

const ROUNDS = 40;
const CLEAN = sourceOf(1024);
const OLD = `debugger;\n${CLEAN}`;
const LAST_LINE = CLEAN.slice(CLEAN.lastIndexOf("export"));
const MANY = Array.from({ length: 50 }, (_, index) => `src/0/${index}.js`);

interface Change {
  /** As the tool leaves them. */
  readonly files: Files;
  /** The text that an Edit put in place of the last line. Without it, the files come from Write. */
  readonly edit?: string;
  /** How often Biome lints. */
  readonly lints?: number;
  readonly fields?: Payload;
}

function edited(file: string, text: string, edit: string): Change {
  return { files: { [file]: text.replace(LAST_LINE, edit) }, edit };
}

const CHANGES: Readonly<Record<string, Change>> = {
  "An Edit with no findings": edited("src/main.js", CLEAN, "f( 1 )\n"),
  "An Edit with a new finding": edited("src/main.js", CLEAN, `${LAST_LINE}debugger\n`),
  "An Edit in a file with old findings": { ...edited("src/old.js", OLD, "f( 1 )\n"), lints: 2 },
  "A Write over a file, with a new finding": { files: { "src/main.js": `${CLEAN}debugger\n` } },
  "A Write over a file with old findings": { files: { "src/old.js": `${OLD}f( 1 )\n` }, lints: 2 },
  "A subagent's Edit": { ...edited("src/main.js", CLEAN, "f( 1 )\n"), fields: { agent_id: "a1" } },
  "50 files": { files: Object.fromEntries(MANY.map((file) => [file, "f( 1 )\n"])) },
};

function callsOf(place: Place, { files, edit }: Change): Call[] {
  return Object.entries(files).map(([file, content]) =>
    edit
      ? onFile("Edit", place, file, { old_string: LAST_LINE, new_string: edit })
      : onFile("Write", place, file, { content }),
  );
}

/** What lint-on-write adds to the time of the same Biome runs, as the first change of a turn. */
export async function benchLint(root: string): Promise<void> {
  const fromBiome = createRequire(createRequire(import.meta.url).resolve("@biomejs/biome/package.json"));
  const program = fromBiome.resolve(`@biomejs/cli-${process.platform}-${process.arch}/biome`);
  const rows: string[][] = [];
  for (const [index, [name, change]] of Object.entries(CHANGES).entries()) {
    const place = sampleApp(join(root, String(index)), { ...presetConfig(), "src/old.js": OLD });
    const paths = Object.keys(change.files).map((file) => join(place.directory, file));
    const steps = [biome.format, ...Array.from({ length: change.lints ?? 1 }, () => biome.lint)];
    const alone = (): void => {
      writeFiles(place.directory, change.files);
      for (const step of steps)
        spawnSync(program, [...((step?.args ?? []) as string[]), ...paths], { cwd: place.directory, env: place.env });
    };
    const batch = { ...after(place, ...callsOf(place, change)), ...change.fields };
    const sessions = Array.from({ length: roundsFor(ROUNDS) }, (_, round) => `turn-${round}`);
    for (const session_id of sessions) run(runnerStart(place, eventIn(place, "UserPromptSubmit", { session_id })));
    const hooked = (round: number): void => {
      writeFiles(place.directory, change.files);
      run(runnerStart(place, { ...batch, session_id: sessions[round] }));
    };
    const [empty, tool, total] = await timeInterleaved([(): unknown => run(emptyStart(place)), alone, hooked], ROUNDS);
    const added = (total?.median ?? 0) - (tool?.median ?? 0);
    rows.push([
      name,
      milliseconds(tool),
      milliseconds(total),
      milliseconds(empty),
      added.toFixed(1),
      ratio({ median: added, p95: 0 }, empty),
    ]);
  }
  printTable(
    ["Change", "Biome alone, ms", "With the hook, ms", "An empty start, ms", "Adds, ms", "÷ an empty start"],
    rows,
  );
}
