import type { Options } from "../options.ts";
import type { Tool } from "../tool.ts";
import { biome } from "./biome.ts";
import { eslint } from "./eslint.ts";
import { gofmt } from "./gofmt.ts";
import { oxlint } from "./oxlint.ts";
import { prettier } from "./prettier.ts";
import { ruff } from "./ruff.ts";
import { rustfmt } from "./rustfmt.ts";
import { shellcheck, shfmt } from "./shell.ts";

/** Of two formatters whose configs are equally near, the earlier one formats. */
const BUILT_IN = [eslint, biome, oxlint, prettier, ruff, gofmt, rustfmt, shellcheck, shfmt];

export function activeTools({ tools, disable }: Options): Tool[] {
  const kept = BUILT_IN.filter(({ name }) => !tools.some((tool) => tool.name === name));
  return [...tools, ...kept].filter(({ name }) => !disable.includes(name));
}
