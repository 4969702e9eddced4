import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { directoriesUp } from "@hooks/changes";
import type { ExecResult } from "@hooks/core";
import { type Finding, findingsIn, type Place, SYNTAX, type Tool } from "../tool.ts";

const MODULES = ["js", "mjs", "cjs", "ts", "mts", "cts"];
const SCRIPTS = [...MODULES, "jsx", "tsx", "vue", "svelte", "astro"].map((name) => `.${name}`);
const WEB = [...SCRIPTS, ".json", ".jsonc", ".css", ".graphql", ".gql", ".html"];

interface EslintFile {
  readonly filePath: string;
  readonly messages: { ruleId: string | null; fatal?: boolean; line?: number; column?: number; message: string }[];
}

const ESLINT_ARGS = ["--format", "json", "--no-warn-ignored"];

function readEslint({ stdout }: ExecResult): Finding[] {
  // A config or a plugin may print lines of its own first.
  const files: EslintFile[] = JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "");
  return files.flatMap(({ filePath, messages }) =>
    messages.map(({ ruleId, fatal, line = 1, column = 1, message }) => {
      const rule = fatal ? SYNTAX : (ruleId ?? (message.startsWith("Unused") ? "unused-directive" : "eslint"));
      return { path: filePath, line, column, rule, message };
    }),
  );
}

export const eslint: Tool = {
  name: "eslint",
  extensions: SCRIPTS,
  configs: MODULES.map((extension) => `eslint.config.${extension}`),
  lint: { args: ESLINT_ARGS, read: readEslint },
  fix: { args: ["--fix", ...ESLINT_ARGS], read: readEslint },
  unused: /unused(?!-expressions)|no-useless-assignment/,
};

// Biome's JSON changes between releases, and this form does not.
const BIOME_ARGS = ["--reporter=github", "--no-errors-on-unmatched", "--max-diagnostics=none", "--colors=off"];
const ANNOTATION =
  /^::\w+ title=(?<rule>parse|lint\/.+?|plugin|suppressions\/.+?),file=(?<path>.+),line=(?<line>\d+),endLine=\d+,col=(?<column>\d+),endColumn=\d+::(?<message>.*)$/gm;

function readBiome({ stdout }: ExecResult): Finding[] {
  const unescaped = (text: string): string => text.replace(/%(25|0A|0D|2C|3A)/g, decodeURIComponent);
  return findingsIn(stdout, ANNOTATION, SYNTAX).map((finding) => ({
    ...finding,
    path: unescaped(finding.path),
    rule: finding.rule === "parse" ? SYNTAX : finding.rule,
    message: unescaped(finding.message),
  }));
}

/** Only the section at the top level counts, not one for a language or in an override. */
function turnsOff(section: string): (config: string) => boolean {
  return (config: string): boolean => {
    const depthAt = (index: number): number => {
      const before = config.slice(0, index);
      return before.split("{").length - before.split("}").length;
    };
    const switches = config.matchAll(new RegExp(`"${section}"\\s*:\\s*\\{[^{}]*"enabled"\\s*:\\s*false`, "g"));
    return [...switches].some(({ index }) => depthAt(index) === 1);
  };
}

export const biome: Tool = {
  name: "biome",
  extensions: WEB.filter((extension) => extension !== ".html"),
  configs: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
  format: { args: ["format", "--write", ...BIOME_ARGS], read: readBiome, unless: turnsOff("formatter") },
  lint: { args: ["lint", ...BIOME_ARGS], read: readBiome, unless: turnsOff("linter") },
  fix: { args: ["lint", "--write", ...BIOME_ARGS], read: readBiome },
  unused: /unused(?!expressions)/i,
};

interface OxlintDiagnostic {
  readonly filename: string;
  readonly code?: string;
  readonly message: string;
  readonly labels?: { span: { line: number; column: number } }[];
}

const OXLINT_ARGS = ["--format", "json", "--no-error-on-unmatched-pattern"];

function readOxlint({ stdout }: ExecResult): Finding[] {
  return (JSON.parse(stdout).diagnostics as OxlintDiagnostic[]).map(({ filename, code, message, labels }) => {
    const { line = 1, column = 1 } = labels?.[0]?.span ?? {};
    const rule =
      code?.replace(/^eslint\((.*)\)$/, "$1") ?? (message.startsWith("Unused") ? "unused-directive" : SYNTAX);
    return { path: filename, line, column, rule, message };
  });
}

export const oxlint: Tool = {
  name: "oxlint",
  extensions: SCRIPTS,
  configs: [".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts"],
  lint: { args: OXLINT_ARGS, read: readOxlint },
  fix: { args: ["--fix", ...OXLINT_ARGS], read: readOxlint },
  unused: eslint.unused,
};

/** Prettier reads only the ignore files in its working directory, unless it is told of others. */
function ignoreFiles({ file, config, root }: Place): string[] {
  const own = directoriesUp(dirname(file), root).map((directory) => join(directory, ".prettierignore"));
  const gits = [root, dirname(config)].map((directory) => join(directory, ".gitignore"));
  return [...new Set([...gits, ...own.reverse()])].filter((path) => existsSync(path));
}

const PRETTIER_ERROR = /^\[error\] (?<path>.+?): \w*SyntaxError: (?<message>.*) \((?<line>\d+):(?<column>\d+)\)$/gm;

export const prettier: Tool = {
  name: "prettier",
  extensions: [...WEB, ".json5", ".scss", ".less", ".md", ".mdx", ".yaml", ".yml", ".hbs"],
  configs: [
    ".prettierrc",
    ...["json", "json5", "yaml", "yml", "toml", ...MODULES].map((extension) => `.prettierrc.${extension}`),
    ...MODULES.map((extension) => `prettier.config.${extension}`),
    // A script or a dependency of that name is no config.
    { file: "package.json", contains: /"prettier"\s*:\s*(\{|"(@|\.|[^" ]*prettier-config)[^" ]*")/ },
  ],
  format: {
    args: (place: Place): string[] => [
      "--write",
      "--ignore-unknown",
      ...ignoreFiles(place).flatMap((path) => ["--ignore-path", path]),
    ],
    read: ({ stderr }: ExecResult): Finding[] => findingsIn(stderr, PRETTIER_ERROR, SYNTAX),
  },
};
