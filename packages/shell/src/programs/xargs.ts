import type { Behaviour } from "../frame.ts";
import { type Argument, isKnown, UNKNOWN } from "../model.ts";
import { parseOptions } from "../options.ts";
import { mayFail } from "../state.ts";

const VALUED = "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars";

export const xargs: Behaviour = (args, state, outer) => {
  const { operands, has, get } = parseOptions(args, { valued: VALUED, stopAtOperand: true });
  const placeholder = has("-I", "-i", "--replace") ? get("-I", "--replace") || "{}" : undefined;
  const readable = isKnown(outer.stdin) && !has("-a", "--arg-file", "-0", "--null", "-d", "--delimiter");
  const texts = readable
    ? (outer.stdin.match(placeholder ? /\S.*/g : /(?:"[^"]*"|'[^']*'|\\.|\S)+/g) ?? [])
    : [UNKNOWN];
  const items = texts.map(
    (text): Argument => ({
      value: text.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"),
      source: "the input of xargs",
      matched: true,
    }),
  );
  const frame = { ...outer, stdin: UNKNOWN };
  const filled = (item: Argument, marker: string): Argument[] =>
    operands.map((word) =>
      word.value.includes(marker) ? { ...item, value: word.value.split(marker).join(item.value) } : word,
    );
  if (operands.length === 0) frame.stdout?.push(UNKNOWN);
  else if (placeholder) for (const item of items) frame.machine.call(filled(item, placeholder), state, frame);
  else frame.machine.call([...operands, ...items], state, frame);
  return mayFail(state);
};
