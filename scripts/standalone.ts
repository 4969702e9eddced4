// Assembles the CLI and its locked dependencies in standalone/, which is what a git install of this repository holds.
// The root cannot depend on them itself, because npm does not understand `workspace:` ranges.
import { rmSync } from "node:fs";
import { execa } from "execa";

rmSync("standalone", { recursive: true, force: true });
await execa("pnpm", ["--filter=@hooks/cli", "deploy", "--prod", "--config.node-linker=hoisted", "standalone"]);
// esbuild is a native program, so the root's own dependency supplies the one that fits the user's machine.
for (const name of ["esbuild", "@esbuild", ".bin"])
  rmSync(`standalone/node_modules/${name}`, { recursive: true, force: true });
