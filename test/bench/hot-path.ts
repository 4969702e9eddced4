import { loadCases } from "../support/guard-cases/cases.ts";
import { before, type Call, command, onFile, presetConfig, sampleApp, sourceOf } from "./inputs.ts";
import { milliseconds, ratio, type Timing, timeInterleaved } from "./measure.ts";
import { PEERS } from "./peers.ts";
import { emptyStart, peakMemory, run, runnerStart, type Start } from "./processes.ts";
import { printTable } from "./scratch-app.ts";

const ROUNDS = 60;

const EVERYDAY: Readonly<Record<string, Call>> = {
  "`git status`": command("git status"),
  "`npm test`, with its script": command("npm test"),
  "`cat` of a source file": command("cat src/main.js"),
  "A pipeline with `cd` and a glob": command('cd src && grep -rn "TODO" *.js | head -20'),
  "`git commit` with a heredoc": command("git add -A && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\""),
  "A loop over a glob": command('for f in src/*.js; do node --check "$f" || exit 1; done'),
  "`git checkout -b`": command("git checkout -b topic"),
  "`rm -rf node_modules`": command("rm -rf node_modules"),
};

/** No start before the timing has seen these. Each round takes the next. */
const UNSEEN = [
  "ls -la src",
  "git diff --stat HEAD~1",
  "pytest -x tests/test_api.py 2>&1 | tail -30",
  "cargo build --release",
  "wc -l src/*.js",
  "git log --oneline -10",
  "sed -n 1,40p src/main.js",
  "go test ./... && go vet ./...",
  "mkdir -p build/reports",
  "npx tsc --noEmit",
  'gh pr view 12 --json title --jq ".title"',
  "docker compose ps",
  "find src -name '*.js' | head",
  "curl -s localhost:3000/health",
  "python3 -m pip list | grep -i flask",
];

function cellsOf([empty, ours, safetyNet, hooksTs]: readonly Timing[]): string[] {
  return [milliseconds(ours), ...[ours, safetyNet, hooksTs].map((one) => ratio(one, empty)), ratio(ours, safetyNet)];
}

/** The preset's PreToolUse command hook, beside an empty script and the peers. */
export async function benchHotPath(root: string): Promise<void> {
  const place = sampleApp(root, presetConfig());
  const startsFor = (call: Call): Start[] => {
    const ours = runnerStart(place, before(place, call));
    return [emptyStart(place), ours, ...Object.values(PEERS).map((args) => ({ ...ours, args }))];
  };
  const calls: Record<string, readonly Call[]> = {
    ...Object.fromEntries(Object.entries(EVERYDAY).map(([name, call]) => [name, [call]])),
    [`${UNSEEN.length} other commands in turn`]: UNSEEN.map(command),
    Read: [onFile("Read", place, "src/main.js")],
    Write: [onFile("Write", place, "src/new.js", { content: sourceOf(1024) })],
    "`rm -rf dist`: asks git, passes": [command("rm -rf dist")],
    "`rm -rf drafts`: asks git, copies, stops": [command("rm -rf drafts")],
  };
  // The code caches grow with the variety of commands, so they are measured as a day's use leaves them.
  const day = loadCases("guard-cases.jsonl").filter(({ expect }) => expect === "pass");
  for (const call of [
    ...day.map(({ tool, input }) => ({ tool_name: tool, tool_input: input })),
    ...Object.values(EVERYDAY),
  ])
    run(runnerStart(place, before(place, call)));

  const rows: string[][] = [];
  for (const [name, inTurn] of Object.entries(calls)) {
    const rounds = inTurn.map(startsFor);
    const [first = []] = rounds;
    const tasks = first.map((start, index) => (round: number) => run(rounds[round % rounds.length]?.[index] ?? start));
    rows.push([name, ...cellsOf(await timeInterleaved(tasks, ROUNDS)), first.slice(1).map(peakMemory).join(" / ")]);
  }
  const header = ["hooks, ms", "hooks", ...Object.keys(PEERS), "hooks ÷ cc-safety-net", "MB, in that order"];
  printTable(["`PreToolUse`", ...header], rows);
}
