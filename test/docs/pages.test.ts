import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { eventReference } from "../../scripts/event-reference.ts";
import { publishedPackages } from "../install/workspace.ts";
import { REPOSITORY } from "../support/environment.ts";
import { pages, withoutBlocks } from "./pages.ts";

const linksIn = (page) =>
  [...withoutBlocks(pages[page]).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

const anchorsIn = (page) =>
  [...withoutBlocks(pages[page] ?? "").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file and a heading", () => {
  const isBroken = ({ file, anchor }) =>
    !existsSync(join(REPOSITORY, file)) || (anchor && !anchorsIn(file).includes(anchor));
  const links = Object.keys(pages).flatMap((page) => linksIn(page).map((link) => ({ page, ...link })));
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(isBroken)).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = linksIn("README.md").map(({ file }) => file);
  expect(Object.keys(pages).filter((page) => page.startsWith("docs/") && !linked.includes(page))).toEqual([]);
});

test("every package has a README", () => {
  expect(publishedPackages.filter(({ directory }) => !pages[`${directory}/README.md`])).toEqual([]);
});

test("the event reference is what `npm run docs` writes", () => {
  expect(pages["docs/events.md"]).toBe(eventReference());
});
