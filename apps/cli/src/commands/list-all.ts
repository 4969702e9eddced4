import type { Entry } from "@hooks/engine";
import { eventNames } from "@hooks/protocol/facts";
import { type LaunchFlags, setupFor } from "../diagnostics/launch.ts";
import { positionAt, showPosition } from "../diagnostics/places.ts";
import { count, entryData, oneLine, sourceName, targetOf } from "../diagnostics/wording.ts";
import { colours, report } from "../terminal.ts";

function linesFor(entry: Entry): string[] {
  const { hook, matcher, source, off } = entry;
  const details = [
    sourceName(source),
    showPosition(positionAt(entry)),
    matcher && `matcher ${matcher}`,
    hook.if && `if ${hook.if}`,
  ];
  return [
    `  ${colours.cyan(hook.type.padEnd(8))}  ${oneLine(targetOf(hook))}`,
    `            ${colours.dim(details.flatMap((detail) => (detail ? oneLine(detail) : [])).join(", "))}`,
    ...(off ? [`            ${colours.red(oneLine(`off: ${off.why}`))}`] : []),
  ];
}

/** Everyone's hooks, as Claude Code would load them if it were started here. */
export function listAll(options: LaunchFlags): void {
  const { entries, faults } = setupFor(options);
  const groups = eventNames
    .map((event) => ({ event, listed: entries.filter((entry) => entry.event === event) }))
    .filter(({ listed }) => listed.length > 0);
  const hooks = groups.flatMap(({ listed }) => listed).map((entry) => ({ ...entryData(entry), off: entry.off?.why }));
  const unusable = `Claude Code passes over ${count(faults.length, "mistake")} in these sources. Run \`hooks doctor\`.`;
  report(options, { hooks, mistakes: faults.length }, [
    ...groups.flatMap(({ event, listed }) => [colours.bold(event), ...listed.flatMap(linesFor)]),
    ...(entries.length === 0 ? ["Claude Code finds no hooks when it is started here."] : []),
    ...(faults.length > 0 ? [colours.yellow(unusable)] : []),
  ]);
}
