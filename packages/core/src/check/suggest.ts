import { closest, distance } from "fastest-levenshtein";

/** The known name that `name` is probably a slip for. */
export function nearMiss(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const nearest = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  return distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3) ? nearest : undefined;
}

/** The sentence that follows "there is no such name": the likely one, or all of them. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const nearest = nearMiss(name, known);
  return nearest ? `Did you mean "${nearest}"?` : `The choices are: ${known.join(", ")}.`;
}

export function unknownKeys(what: string, value: object, known: readonly string[]): string[] {
  const strangers = Object.keys(value).filter((key) => !known.includes(key));
  return strangers.map((key) => `there is no ${what} "${key}". ${suggest(key, known)}`);
}
