import { expect, test } from "vitest";
import { namesIn } from "./printed-modules.ts";

test.each([
  ["for (let a of b) c();", false],
  ["for (let [a, { x: d }] of b) c();", false],
  ["for await (const { x: a } of b) c();", false],
  ["for (let a of of(b)) c();", true],
  ["for (let a of b) return of + 1;", true],
])("`%s` mentions a variable called of: %s", (code, mentions) => {
  expect(namesIn(code).includes("of")).toBe(mentions);
});
