import { scratchProject } from "@hooks/testing/vitest";
import { expect, test } from "vitest";
import { stoppedBy } from "../support/guard-cases/stopped-by.ts";

const BUILD = `#!/usr/bin/env bash
set -euo pipefail
ROOT="$(cd "$(dirname "\${BASH_SOURCE[0]}")/.." && pwd)"
source "$ROOT/scripts/lib.sh"
cd "$ROOT"
OUT="\${OUT:-dist}"; work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
while [ $# -gt 0 ]; do
  case "$1" in
    --out) OUT="$2"; shift 2 ;;
    --pristine) git clean -fdx; shift ;;
    *) shift ;;
  esac
done
wipe "$OUT"
stage=$(node -p 'stageDirectory()'); rm -rf "$stage"
[ -f .env ] && source .env
find . -name '*.tsbuildinfo' -delete
tsc --outDir "$OUT"
`;
const scripts = {
  build: "npm run clean && ./scripts/build.sh",
  clean: "rimraf dist coverage",
  test: "cross-env NODE_ENV=test vitest run",
  prereset: "rm -rf drafts",
  reset: "echo done",
  wipe: "rm -rf",
  both: "run-s clean reset",
  config: "cat .env",
  loop: "npm run loop",
};
const FILES = {
  ".gitignore": "dist\n.env\n",
  "package.json": `\ufeff${JSON.stringify({ scripts, workspaces: ["packages/*"] })}`,
  "packages/a/package.json": JSON.stringify({ name: "@x/a", scripts: { clean: "rm -rf notes" } }),
  "scripts/build.sh": BUILD,
  "scripts/lib.sh": 'wipe() { rm -rf "$1"; }\n',
  "scripts/opts.sh": 'while getopts "vd:" o; do case $o in d) rm -rf "$OPTARG";; h) git clean -fd;; esac; done',
  "scripts/crlf.sh": "#!/bin/sh\r\nrm -rf drafts\r\n",
  "scripts/unset.sh": 'rm -rf "$PREFIX/"*\n',
  "scripts/zsh.sh": "for f (*.log) { print $f }\n",
  "scripts/clean.ps1": 'param([string]$Target = "dist")\nRemove-Item "$PSScriptRoot\\..\\$Target" -Recurse\n',
  "scripts/other": "#!/usr/bin/env python3\nrm -rf drafts\n",
};

test.each([
  ["./scripts/build.sh", ""],
  ["cd scripts && bash build.sh --verbose", ""],
  ["scripts/build.sh --out drafts", "rm-guard"],
  ["OUT=drafts sh scripts/build.sh", "rm-guard"],
  ["./scripts/build.sh --pristine", "git-guard"],
  ["sh scripts/opts.sh -v -d dist", ""],
  ["sh scripts/opts.sh -v -d drafts", "rm-guard"],
  [". scripts/lib.sh; wipe drafts", "rm-guard"],
  ["cat scripts/crlf.sh | sh", "rm-guard"],
  ["cp scripts/crlf.sh /tmp/x.sh && sh /tmp/x.sh", "rm-guard"],
  ["cat scripts/crlf.sh; bash -n scripts/crlf.sh; scripts/other; zsh scripts/zsh.sh", ""],
  ["sh scripts/unset.sh", "rm-guard"],
  ["pwsh -File scripts/clean.ps1", ""],
  ["pwsh -ExecutionPolicy Bypass -File scripts/clean.ps1 -Target drafts", "rm-guard"],
  ["npm run build && npm test && pnpm clean && npm install", ""],
  ["npm run reset", "rm-guard"],
  ["cd scripts && yarn both", "rm-guard"],
  ["npm run -s wipe -- drafts", "rm-guard"],
  ["pnpm wipe dist", ""],
  ["bun run config", "secret-guard"],
  ["npm --prefix packages/a run clean", "rm-guard"],
  ["npm run clean -w @x/a", "rm-guard"],
  ["pnpm -r clean", "rm-guard"],
  ["npm run loop; bun build a.ts", ""],
])("%s: %s", async (command, guards) => {
  const project = scratchProject(FILES);
  project.write({ "drafts/a.md": "a", "dist/a.js": "a", ".env": "KEY=secret", "packages/a/notes/a.md": "a" });
  expect(await stoppedBy(project, command)).toBe(guards);
});
