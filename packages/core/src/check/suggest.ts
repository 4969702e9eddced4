import { closest, distance } from "fastest-levenshtein";

/** The sentence that follows "there is no such name": the likely one, or all of them. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const nearest = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3);
  return isNear ? `Did you mean "${nearest}"?` : `The choices are: ${known.join(", ")}.`;
}

export function unknownKeys(what: string, value: object, known: readonly string[]): string[] {
  const strangers = Object.keys(value).filter((key) => !known.includes(key));
  return strangers.map((key) => `there is no ${what} "${key}". ${suggest(key, known)}`);
}
