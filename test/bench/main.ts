import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@hooks/protocol";
import { CLI, REPOSITORY, writeFiles } from "../support/environment.ts";
import { makeWorld } from "../support/guard-cases/world.ts";
import { bashCall } from "../support/payloads.ts";
import { peakMemory, type Subject, timeInterleaved } from "./measure.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 60);
const SAFETY_NET = [
  join(REPOSITORY, "test/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
  "hook",
  "--coding-cli",
];
const COMMANDS = [
  "git status",
  "npm test",
  'cd src && grep -rn "TODO" *.js | head -20',
  "git add -A && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\"",
  'for f in lib/*.js; do node --check "$f" || exit 1; done',
  "rm -rf node_modules",
  "rm -rf dist",
  "rm -rf drafts",
];

const world = makeWorld();
try {
  const env = { ...world.env, CLAUDE_PROJECT_DIR: world.app };
  execFileSync(process.execPath, [CLI, "init"], { cwd: world.app, env });
  writeFiles(world.root, { "empty.cjs": "" });
  const settings: Settings = JSON.parse(readFileSync(join(world.app, ".claude/settings.json"), "utf8"));
  const hook = settings.hooks?.PreToolUse?.[0]?.hooks[0];
  const wired = (hook?.type === "command" ? (hook.args ?? []) : []).map((arg) =>
    arg.replace("${CLAUDE_PROJECT_DIR}", world.app),
  );

  console.log(`Node ${process.version}, ${ROUNDS} interleaved rounds. Medians, as multiples of an empty script.\n`);
  console.log("| Command | Empty, ms | hooks | cc-safety-net | hooks, MB |\n| --- | --- | --- | --- | --- |");
  for (const command of COMMANDS) {
    const input = JSON.stringify({ ...bashCall(command), cwd: world.app });
    const subject = (args: string[]): Subject => ({ args, input, cwd: world.app, env });
    const timings = timeInterleaved([[join(world.root, "empty.cjs")], wired, SAFETY_NET].map(subject), ROUNDS);
    const [empty = 0, ...others] = timings.map(({ median }) => median);
    const cells = [
      `\`${command.replaceAll("\n", " ").replaceAll("|", "\\|")}\``,
      empty.toFixed(1),
      ...others.map((ms) => (ms / empty).toFixed(2)),
    ];
    console.log(`| ${cells.join(" | ")} | ${peakMemory(subject(wired))?.toFixed(0) ?? "-"} |`);
  }
} finally {
  rmSync(world.root, { recursive: true, force: true });
}
