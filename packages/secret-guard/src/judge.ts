import { ask, type Context, type Verdict } from "@hooks/core";
import {
  applyFilters,
  type FileContent,
  inspect,
  isKnown,
  printable,
  readSmallFile,
  realPath,
  replaceUnknown,
  showPath,
  some,
} from "@hooks/shell";
import type { Options } from "./options.ts";
import { LARGEST_SECRET, secretKind } from "./secret-files.ts";

/** So much of a value's start or end counts as showing it. */
const TELLING_LENGTH = 5;

/** Whether any value in the file gets through the filters. */
function showsValue(path: string, { filters, variable }: FileContent): boolean {
  const text = readSmallFile(path, LARGEST_SECRET);
  if (text === undefined) return true;
  return text.split(/\r?\n/).some((line) => {
    const output = /^\s*(#|\[.*\]\s*$|$)/.test(line) ? undefined : applyFilters(line, filters);
    const [, name = "", value = ""] =
      /^(\s*(?:export\s+)?["']?[\w.-]{1,60}["']?\s*[=:]\s*)?["']?(.*?)["',]*$/.exec(line.slice(0, 1000)) ?? [];
    if (variable && /(\w+)\s*=/.exec(name)?.[1] !== variable) return false;
    const shown = output?.replace(name.replace(/[\s=:]+$/, ""), "");
    return (
      value !== "" &&
      [value.slice(0, TELLING_LENGTH), value.slice(-TELLING_LENGTH)].some((part) => shown?.includes(part))
    );
  });
}

/** Settings that sit beside the secrets, and are none. */
const PLAIN_VARIABLE = /^(NODE_ENV|(\w+_)?(ENV|PORT|DEBUG|LOG_LEVEL)|TZ|LANG|CI)$/;

export async function judge(
  printed: readonly FileContent[],
  ctx: Context<Options>,
): Promise<Verdict<"ask"> | undefined> {
  const { protect, exempt } = ctx.options;
  const globs = protect.length + exempt.length > 0 ? await import("./globs.ts") : undefined;
  const [isProtected, isExempt] = [globs?.globMatcher(protect, ctx), globs?.globMatcher(exempt, ctx)];
  const kindOf = (native: string): ReturnType<typeof secretKind> => {
    const path = native.replaceAll("\\", "/");
    return isProtected?.(path) ? "file" : isExempt?.(path) ? undefined : secretKind(path);
  };

  const cwd = realPath(ctx.cwd);
  const shown = new Set<string>();
  for (const content of printed) {
    const { search, variable, filters, matched, committed } = content;
    if (variable && PLAIN_VARIABLE.test(variable)) continue;
    for (const given of new Set(content.paths)) {
      if (!isKnown(given)) {
        if (kindOf(`/${replaceUnknown(given, "_")}`) && !matched) shown.add(printable(given));
        continue;
      }
      const path = realPath(given);
      const stats = inspect(path, true);
      if (search && stats?.isDirectory()) {
        const { filesSearched, isIgnored } = await import("./search.ts");
        for (const file of filesSearched(path, search)) {
          if (kindOf(file) && showsValue(file, content) && (search.ignored || !(await isIgnored(file, path, ctx))))
            shown.add(showPath(file, cwd));
        }
        continue;
      }
      // A link is secret by its own name too.
      const kind =
        kindOf(path) ?? (inspect(given, false)?.isSymbolicLink() && !isExempt?.(path) ? kindOf(given) : undefined);
      if (!kind || (stats ? !stats.isFile() || stats.size === 0 : kind !== "store" && !committed)) continue;
      // Whoever searches a secret file by name is after a secret. Otherwise what gets through decides.
      const isFiltered = filters.some(({ edits }) => edits) || ((matched || variable) && filters.length > 0);
      if (isFiltered && !showsValue(path, content)) continue;
      shown.add((variable ? `${printable(variable)} from ` : "") + showPath(path, cwd));
    }
  }
  if (shown.size === 0) return undefined;
  return ask(
    `secret-guard: this would print ${some([...shown], String)} into the conversation, and that holds secrets. Using a secret without printing it, testing for it with \`grep -q\`, or listing only names with \`cut -d= -f1\` is not stopped.`,
  );
}
