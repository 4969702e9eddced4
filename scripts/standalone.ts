// Assembles the CLI and its locked dependencies in standalone/, which is what a git install of this repository holds.
// The root cannot depend on them itself, because npm does not understand `workspace:` ranges.
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { execa } from "execa";

const DEPLOYED = "node_modules/.cache/standalone";
// esbuild is a native program, so the root's own dependency supplies the one that fits the user's machine.
const LEFT_OUT = /^(@?esbuild|\.bin|\.modules\.yaml|\.pnpm.*|pnpm-.*\.yaml)$/;

for (const directory of [DEPLOYED, "standalone"]) rmSync(directory, { recursive: true, force: true });
await execa("pnpm", ["--filter=@hooks/cli", "deploy", "--prod", "--config.node-linker=hoisted", DEPLOYED]);
// A copy, because `npm pack` hangs on pnpm's hard links.
cpSync(DEPLOYED, "standalone", { recursive: true, filter: (path: string): boolean => !LEFT_OUT.test(basename(path)) });
rmSync(DEPLOYED, { recursive: true });
// A `hooks` command that links here has to survive a rebuild.
chmodSync("standalone/dist/bin.js", 0o755);

// What `protect` links. npm 10 would build the root again while linking it, even with --ignore-scripts.
mkdirSync("standalone/command");
const manifest = { name: "hooks", version: "0.0.0", private: true, type: "module", bin: { hooks: "hooks.js" } };
writeFileSync("standalone/command/package.json", JSON.stringify(manifest));
writeFileSync("standalone/command/hooks.js", '#!/usr/bin/env node\nimport "../dist/bin.js";\n', { mode: 0o755 });
