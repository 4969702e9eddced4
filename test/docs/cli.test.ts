import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { CLI } from "../support/environment.ts";
import { blocks, pages, withoutBlocks } from "./pages.ts";

/** Each command's arguments and options, as its help gives them. */
const actual = {};

beforeAll(async () => {
  const help = async (...args) =>
    (await execa(process.execPath, [CLI, ...args, "--help"], { env: {}, extendEnv: false })).stdout;
  for (const [, name] of (await help()).matchAll(/^ {2}(?!help)([a-z]+) /gm)) {
    const text = await help(name);
    const options = [...text.matchAll(/^ {2}(-.*?)(?: {2}|$)/gm)].flatMap(([, flags]) => flags.split(", "));
    actual[name] = {
      usage: /^Usage: (.*)/.exec(text)[1].replace(" [options]", ""),
      options: options.filter((option) => !["-h", "--help"].includes(option)).sort(),
    };
  }
});

const quoted = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
const optionRows = (text) => (text.match(/^\| `-.*/gm) ?? []).map((row) => row.split("|").slice(1, -1));

test("the CLI page has every command, argument and option, and no others", () => {
  const [opening, ...sections] = pages["docs/cli.md"].split(/^## /m);
  const documented = sections.map((section) => {
    const [usage] = quoted(section);
    const name = usage.split(" ")[1];
    const shared = optionRows(opening).filter((cells) => cells.length === 2 || quoted(cells[1]).includes(name));
    return [name, { usage, options: [...shared, ...optionRows(section)].flatMap(([cell]) => quoted(cell)).sort() }];
  });
  expect(Object.fromEntries(documented)).toEqual(actual);
});

test("every command line in the docs names a real command and its options", () => {
  const lines = [
    ...Object.values(pages).flatMap((text) => quoted(withoutBlocks(text))),
    ...blocks.flatMap(({ language, code }) => (language === "sh" ? code.split("\n") : (code.match(/^\$ .*/gm) ?? []))),
  ].flatMap((line) => /^(?:\$ )?hooks ([a-z][^#]*)/.exec(line)?.[1] ?? []);
  const isReal = (line) => {
    const [name, ...words] = line.replace(/'.*?'|".*?"/g, "").split(/\s+/);
    const flags = actual[name]?.options.map((option) => option.split(" ")[0]);
    return flags && words.every((word) => !word.startsWith("-") || flags.includes(word));
  };
  expect(lines.length).toBeGreaterThan(0);
  expect(lines.filter((line) => !isReal(line))).toEqual([]);
});
