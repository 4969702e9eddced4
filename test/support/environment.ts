import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const REPOSITORY: string = join(import.meta.dirname, "../..");
export const CLI: string = join(REPOSITORY, "apps/cli/dist/bin.js");

export type Files = Readonly<Record<string, string | Uint8Array>>;

/** An environment built from nothing. */
export function cleanEnv(home: string, tmp: string): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: tmp,
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Dev",
    GIT_AUTHOR_EMAIL: "dev@example.com",
    GIT_COMMITTER_NAME: "Dev",
    GIT_COMMITTER_EMAIL: "dev@example.com",
  };
}

export function writeFiles(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = join(directory, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}
