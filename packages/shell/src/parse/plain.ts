import type { Command, ParsedScript, Word } from "unbash";
import { consistsOf, PLAIN_CHARACTERS } from "../characters.ts";

const KEYWORDS = " if then else elif fi do done for while until in case esac function select coproc time ";

/** A program and its words, with no quoting, expansion, assignment or operator. */
export function isPlain(source: string): boolean {
  if (!consistsOf(source, `${PLAIN_CHARACTERS} `)) return false;
  const [name = "", ...args] = source.split(" ");
  const isWord = (text: string): boolean => text !== "" && (text[0] === "-" || !text.includes("="));
  return isWord(name) && !KEYWORDS.includes(` ${name} `) && args.every(isWord);
}

/** The tree that unbash makes of a plain command. */
export function plainScript(source: string): ParsedScript {
  let next = 0;
  const [name, ...args] = source.split(" ").map((text): Word => {
    const pos = next;
    next += text.length + 1;
    return { type: "Word", text, value: text, pos, end: pos + text.length };
  });
  const span = { pos: 0, end: source.length };
  const command: Command = { type: "Command", ...span, name, prefix: [], suffix: args, args, redirects: [] };
  const commands = [{ type: "Statement" as const, ...span, command, background: undefined }];
  return { type: "Script", ...span, shebang: undefined, commands, errors: undefined };
}
