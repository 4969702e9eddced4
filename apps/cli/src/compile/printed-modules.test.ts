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

test("a key is no variable, also where its value takes several lines, and what a case compares with is one", () => {
  const code = "f({\n  on: {\n    at: a ? b : c\n  }, to: d\n});\nswitch (e) {\n  case g: {\n  }\n  case h + i:\n}\n";
  expect(namesIn(code).join(" ")).toBe("f a b c d switch e case g case h i");
});
