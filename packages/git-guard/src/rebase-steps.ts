import type { GitCall } from "@hooks/shell";

/** Whether a `git rebase` starts with a hard reset. Git takes any unambiguous start of an option. */
export function resetsHard({ args }: GitCall): boolean {
  return args.some(({ value }) => value.length > 3 && ("--abort".startsWith(value) || "--skip".startsWith(value)));
}
