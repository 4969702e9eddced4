import fc from "fast-check";
import { parse } from "unbash";
import { expect, test } from "vitest";
import { isPlain, plainScript } from "./plain.ts";

const RESERVED = "if then else elif fi do done for while until in case esac function select coproc time ! { } [[ ]]";
const SPECIAL = "export declare local readonly typeset alias let eval : . a=b a+=b --a=b -p -- 2 a#b";
const word = fc.oneof(
  fc.constantFrom(...`${RESERVED} ${SPECIAL}`.split(" ")),
  fc.string({ unit: fc.constantFrom(..."ab1_./=:,+@%-"), maxLength: 4 }),
  fc.string({ maxLength: 2 }),
);

/** With the fields that unbash works out on demand. */
function whole(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(whole);
  const keys = [...Object.keys(value), "value", "parts", "args", "redirects"];
  return Object.fromEntries(keys.map((key) => [key, whole(value[key])]));
}

test("a plain command has the tree that unbash gives it", () => {
  const sources = fc.sample(fc.array(word, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 20_000 });
  const plain = sources.map((words) => words.join(" ")).filter(isPlain);
  expect(plain.length).toBeGreaterThan(3000);
  for (const source of plain) expect(whole(plainScript(source)), source).toEqual(whole(parse(source)));
});
