/**
 * The name that model matchers see: no provider prefix, date, revision or `[1m]`.
 * Undefined for an id that names no Claude model.
 */
export function canonicalModel(id: string): string | undefined {
  return /claude-[a-z0-9-]+/.exec(id.toLowerCase())?.[0].replace(/(-\d{8})?(-v\d+)?(-latest)?$/, "");
}
