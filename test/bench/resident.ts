import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Block } from "../support/client/mock-api.ts";
import { bash, runSession } from "../support/client/session.ts";
import { type Files, REPOSITORY, writeFiles } from "../support/environment.ts";
import { bashCall } from "../support/payloads.ts";
import { type Place, startResident } from "../support/transports.ts";
import { summarise } from "./measure.ts";
import { memoryOf, printTable, scratchApp } from "./scratch-app.ts";

const CALLS = Number(process.env.CALLS ?? 200);
const WARM_UP_CALLS = 5;
const EVENTS = Number(process.env.EVENTS ?? 100_000);

const guards = (resident: boolean): Files => ({
  ".claude/hooks.config.ts": `import gitGuard from "@hooks/git-guard";
    import rmGuard from "@hooks/rm-guard";
    import secretGuard from "@hooks/secret-guard";
    export default { handlers: [rmGuard(), gitGuard(), secretGuard()], resident: ${resident} };`,
});

const SAFETY_NET = {
  type: "command",
  command: "node",
  args: [join(REPOSITORY, "test/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--coding-cli"],
};

const SUBJECTS: Readonly<Record<string, Files>> = {
  "No hook": {},
  "Three guards, resident": guards(true),
  "Three guards, command hook": guards(false),
  "cc-safety-net": {
    ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [SAFETY_NET] }] } }),
  },
};

/** Runs one live session in each place. They take turns, one call at a time, so that load hits all alike. */
export async function timeCalls(places: readonly Place[], calls: number = CALLS): Promise<number[][]> {
  const total = calls + WARM_UP_CALLS;
  const waiting: (() => void)[] = [];
  const takeTurn = (): Promise<void> =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === places.length) waiting.shift()?.();
    });
  const call = async (): Promise<Block> => takeTurn().then(() => bash("git status --short"));
  let finished = 0;
  const finish = (): Block => {
    if (++finished < places.length) waiting.shift()?.();
    return "done";
  };
  const turns = [...Array.from({ length: total }, () => call), finish];
  const sessions = await Promise.all(places.map((place) => runSession(place, { turns, timeoutMs: 600_000 })));
  return sessions.map(({ requests, toolResults }) => {
    if (toolResults.length !== total || toolResults.some(({ isError }) => isError)) throw new Error("A call failed.");
    const main = requests.filter(({ body }) => body.tools?.length).slice(WARM_UP_CALLS);
    return main.slice(1).map(({ receivedAt }, index) => receivedAt - (main[index]?.repliedAt ?? Number.NaN));
  });
}

async function printLatency(root: string): Promise<void> {
  const places = Object.values(SUBJECTS).map((files, index) => scratchApp(join(root, String(index)), files));
  const samples = await timeCalls(places);
  const added = samples.map((times) => summarise(times.map((ms, call) => ms - (samples[0]?.[call] ?? 0))).median);
  const rows = Object.keys(SUBJECTS).map((name, index) => {
    const { median, p95 } = summarise(samples[index] ?? []);
    const own = added[index] ?? 0;
    return [name, median.toFixed(1), p95.toFixed(1), own.toFixed(1), (own / (added.at(-1) ?? 0)).toFixed(3)];
  });
  printTable(
    [`A Bash call in the real client, ${CALLS} each`, "Median, ms", "p95, ms", "Adds, ms", "Of cc-safety-net's"],
    rows,
  );
}

/** No two are alike, so that a cache would grow. One in 200 asks git, and is stopped and logged. */
function commandNumber(serial: number): string {
  if (serial % 200 === 0) return `rm -rf drafts missing-${serial}`;
  const commands = [
    `git log -n ${serial}`,
    `cd src && grep -rn "TODO ${serial}" *.js | head -20`,
    `for f in a b; do node --check "$f-${serial}.js" || exit 1; done`,
    `cat notes-${serial}.md`,
  ];
  return commands[serial % commands.length] as string;
}

async function printMemory(root: string): Promise<void> {
  const place = scratchApp(join(root, "memory"), guards(true));
  writeFiles(place.directory, { "drafts/a.md": "unsaved" });
  const server = await startResident(place);
  const call = { ...bashCall(""), cwd: place.directory };
  const rows: string[][] = [];
  try {
    for (let serial = 1; serial <= EVENTS; serial++) {
      const { error, output } = await server.send({ ...call, tool_input: { command: commandNumber(serial) } });
      if (error || "hookSpecificOutput" in output !== (serial % 200 === 0))
        throw new Error(`Event ${serial} went wrong.`);
      if (serial !== 1 && serial % (EVENTS / 5) !== 0) continue;
      rows.push([String(serial), memoryOf(server.pid).toFixed(1), memoryOf(server.pid, "VmHWM").toFixed(1)]);
    }
  } finally {
    await server.stop();
  }
  printTable(["Events through the resident guards", "Memory, MB", "Peak, MB"], rows);
}

/** Prints what resident mode adds to a call in the real client, and its memory over a long run. */
export async function benchResident(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "hooks-bench-"));
  try {
    await printLatency(root);
    await printMemory(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
