import { type Command, parse, type SyntaxNode } from "unbash";

/** A command line as it was typed, with nothing expanded and no wrapper looked into. */
export interface Written {
  /** In the order of the text, with those inside substitutions. */
  readonly commands: readonly Command[];
  /** Every node of the syntax tree. */
  readonly nodes: readonly SyntaxNode[];
  readonly syntaxError?: string;
}

export function readWritten(line: string): Written {
  const script = parse(line);
  const nodes = new Set<SyntaxNode>();
  // The parser builds parts of its tree on demand, and serialising is the one walk that it offers over all of them.
  JSON.stringify(script, function (this: Record<string, SyntaxNode | undefined>, key: string, plain: unknown): unknown {
    const node = this[key];
    if (node?.type) nodes.add(node);
    return plain;
  });
  const commands = [...nodes].filter((node) => node.type === "Command");
  return { commands, nodes: [...nodes], syntaxError: script.errors?.[0]?.message };
}
