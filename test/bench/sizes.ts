import { join } from "node:path";
import type { Files } from "../support/environment.ts";
import { bashScene, eventScene, writeScene } from "./handlers.ts";
import { presetConfig } from "./inputs.ts";
import { SCENE_COLUMNS, timeScenes } from "./scenes.ts";
import { printTable } from "./scratch-app.ts";

const LINES = [
  (line: number): string => `echo "step ${line}" >&2`,
  (line: number): string => `grep -n "item ${line}" src/main.js | head -3`,
  (line: number): string => `if [ -f README.md ]; then count=${line}; fi`,
  (line: number): string => `git log -n ${line} --oneline`,
];

function script(length: number): string {
  return Array.from({ length }, (_, line) => LINES[line % LINES.length]?.(line)).join("\n");
}

function manyHandlers(count: number): (resident: boolean) => Files {
  const handler = (index: number): string => `defineHandler({ name: "h${index}", remote: true, on: { PreToolUse: {
    matcher: "Bash", run: ({ tool_input }) => tool_input.command.includes("word${index}") ? deny("No.") : undefined } } })()`;
  return (resident: boolean): Files => ({
    ".claude/hooks.config.ts": `import { defineHandler, deny } from "@hooks/core";
      export default { handlers: [${Array.from({ length: count }, (_, index) => handler(index))}], resident: ${resident} };`,
  });
}

/** Small and large commands, writes, repositories and configs. */
export async function benchSizes(root: string): Promise<void> {
  const rows = await timeScenes(join(root, "inputs"), { config: presetConfig }, [
    bashScene("A one-line command", script(1)),
    bashScene("A 2,000-line command", script(2000), 8),
    writeScene("A 1 KB write, with Biome (2 events)", "src/small.js", 1024, 8),
    writeScene("A 5 MB write, too large to lint (2 events)", "src/large.js", 5 * 2 ** 20, 8),
  ]);
  for (const fileCount of [100, 100_000]) {
    const size = `${fileCount.toLocaleString("en")} files`;
    const scenes = [
      bashScene(`${size}: \`git status\``, "git status"),
      bashScene(`${size}: \`grep -r\``, "grep -rn TODO .", 4),
      bashScene(`${size}: \`rm -rf src\``, "rm -rf src", 4),
      bashScene(`${size}: \`git reset --hard\``, "git reset --hard", 4),
      { ...eventScene(`${size}: a prompt and its \`Stop\` (2 events)`, "UserPromptSubmit", "Stop"), rounds: 4 },
    ];
    rows.push(...(await timeScenes(join(root, `files-${fileCount}`), { config: presetConfig, fileCount }, scenes)));
  }
  for (const count of [1, 50]) {
    const setup = { config: manyHandlers(count), isRemote: true };
    const scene = bashScene(count === 1 ? "1 handler" : `${count} handlers`, "ls");
    rows.push(...(await timeScenes(join(root, `handlers-${count}`), setup, [scene])));
  }
  printTable(["Input", ...SCENE_COLUMNS], rows);
}
