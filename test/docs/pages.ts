import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/environment.ts";

export interface Block {
  readonly page: string;
  readonly language: string;
  readonly code: string;
}

const FENCED = /^```(\w*)\n([\s\S]*?)^```$/gm;
const LIST = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.md", ":!test", ":!.changeset"];

/** Each page's text, by its path from the repository's root. */
export const pages: Readonly<Record<string, string>> = Object.fromEntries(
  execFileSync("git", LIST, { cwd: REPOSITORY, encoding: "utf8" })
    .split("\0")
    .filter((page) => page && !page.endsWith("CHANGELOG.md"))
    .map((page) => [page, readFileSync(join(REPOSITORY, page), "utf8")]),
);

export const blocks: readonly Block[] = Object.entries(pages).flatMap(([page, text]) =>
  [...text.matchAll(FENCED)].map(([, language = "", code = ""]) => ({ page, language, code })),
);

/** The first block of a page in this language. */
export function blockOf(page: string, language: string): string | undefined {
  return blocks.find((block) => block.page === page && block.language === language)?.code.trimEnd();
}

export function withoutBlocks(text: string): string {
  return text.replace(FENCED, "");
}
