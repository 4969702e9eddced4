import type { ParsedScript, SyntaxNode } from "unbash";
import { NotLoaded } from "../not-loaded.ts";
import { isPlain, plainScript } from "./plain.ts";

// Loading the parser costs a fifth of what a hook adds to Node's start, and many commands have no syntax.

type Parser = typeof import("./unbash.ts");

let parser: Parser | undefined;

async function load(): Promise<void> {
  parser = await import("./unbash.ts");
}

function loaded(): Parser {
  if (!parser) throw new NotLoaded(load());
  return parser;
}

/** Loads the parser if `source` needs it, so that the analysis need not start again. */
export function loadParserFor(source: string): Promise<void> | undefined {
  return parser || isPlain(source) ? undefined : load();
}

export function parse(source: string): ParsedScript {
  return isPlain(source) ? plainScript(source) : loaded().parse(source);
}

export function forEachChild(node: SyntaxNode, visit: (child: SyntaxNode) => void): void {
  loaded().forEachChild(node, visit);
}
