import { join } from "node:path";
import type { Files } from "../support/environment.ts";
import { presetConfig } from "./inputs.ts";
import { milliseconds, summarise } from "./measure.ts";
import { PEERS } from "./peers.ts";
import { timeCalls } from "./resident.ts";
import { printTable, scratchApp } from "./scratch-app.ts";

const CALLS = 80;

function wired(args: readonly string[]): Files {
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "node", args }] }] };
  return { ".claude/settings.json": JSON.stringify({ hooks }) };
}

const SUBJECTS: Readonly<Record<string, Files>> = {
  "No hook": {},
  "The whole preset, command hooks": presetConfig(),
  "The whole preset, resident": presetConfig(true),
  "cc-hooks-ts": wired(PEERS["cc-hooks-ts"]),
  "cc-safety-net": wired(PEERS["cc-safety-net"]),
};

/** Everything that the preset adds to one Bash call in the real client, over all events, beside the peers. */
export async function benchClient(root: string): Promise<void> {
  const places = Object.values(SUBJECTS).map((files, index) => scratchApp(join(root, String(index)), files));
  const samples = await timeCalls(places, CALLS);
  const added = samples.map((times) => summarise(times.map((ms, call) => ms - (samples[0]?.[call] ?? 0))).median);
  const rows = Object.keys(SUBJECTS).map((name, index) => {
    const own = added[index] ?? 0;
    return [
      name,
      milliseconds(summarise(samples[index] ?? [])),
      own.toFixed(1),
      (own / (added.at(-1) ?? 0)).toFixed(2),
    ];
  });
  printTable(["A Bash call in the real client", "ms", "Adds, ms", "÷ what cc-safety-net adds"], rows);
}
