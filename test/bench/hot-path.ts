import { loadCases } from "../support/guard-cases/cases.ts";
import { before, type Call, command, onFile, presetConfig, sampleApp, sourceOf } from "./inputs.ts";
import { milliseconds, ratio, timeInterleaved } from "./measure.ts";
import { PEERS } from "./peers.ts";
import { emptyStart, peakMemory, run, runnerStart, type Start } from "./processes.ts";
import { printTable } from "./scratch-app.ts";

const ROUNDS = 60;

/** The preset's PreToolUse command hook, beside an empty script and the peers. */
export async function benchHotPath(root: string): Promise<void> {
  const place = sampleApp(root, presetConfig());
  const calls: Record<string, Call> = {
    "`git status`": command("git status"),
    "`npm test`, with its script": command("npm test"),
    "`cat` of a source file": command("cat src/main.js"),
    "A pipeline with `cd` and a glob": command('cd src && grep -rn "TODO" *.js | head -20'),
    "`git commit` with a heredoc": command("git add -A && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\""),
    "A loop over a glob": command('for f in src/*.js; do node --check "$f" || exit 1; done'),
    "`git checkout -b`": command("git checkout -b topic"),
    "`rm -rf node_modules`": command("rm -rf node_modules"),
    Read: onFile("Read", place, "src/main.js"),
    Write: onFile("Write", place, "src/new.js", { content: sourceOf(1024) }),
    "`rm -rf dist`: asks git, passes": command("rm -rf dist"),
    "`rm -rf drafts`: asks git, copies, stops": command("rm -rf drafts"),
  };
  const rowsOfStarts = Object.values(calls).map((call): Start[] => {
    const ours = runnerStart(place, before(place, call));
    return [emptyStart(place), ours, ...Object.values(PEERS).map((args) => ({ ...ours, args }))];
  });
  // The code caches grow with the variety of commands, so they are measured as a day's use leaves them.
  for (const { tool, input } of loadCases("guard-cases.jsonl").filter(({ expect }) => expect === "pass"))
    run(runnerStart(place, before(place, { tool_name: tool, tool_input: input })));
  for (const [, ours] of rowsOfStarts) run(ours as Start);

  const rows: string[][] = [];
  for (const [index, name] of Object.keys(calls).entries()) {
    const starts = rowsOfStarts[index] ?? [];
    const [empty, ours, safetyNet, hooksTs] = await timeInterleaved(
      starts.map((start) => () => run(start)),
      ROUNDS,
    );
    const ratios = [ours, safetyNet, hooksTs].map((timing) => ratio(timing, empty));
    rows.push([
      name,
      milliseconds(ours),
      ...ratios,
      ratio(ours, safetyNet),
      starts.slice(1).map(peakMemory).join(" / "),
    ]);
  }
  const header = ["hooks, ms", "hooks", ...Object.keys(PEERS), "hooks ÷ cc-safety-net", "MB, in that order"];
  printTable(["`PreToolUse`", ...header], rows);
}
