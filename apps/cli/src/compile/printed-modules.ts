// esbuild's own layout is read here, since parsing a bundle takes as long as the rest of a sync. With template literals
// lowered, nothing but a top-level statement, its closing bracket or a module's path starts in the first column.

/** One module of a bundle that esbuild has printed with short names and with whitespace. */
export interface PrintedModule {
  /** As in the metafile. */
  readonly path: string;
  /** The top-level function declarations of a module that runs on demand. */
  readonly functions: readonly Definition[];
  /** The statements that make the object of its exports. */
  readonly exported?: Definition;
  /** What runs when the bundle loads. */
  readonly eager: string;
  /** Every name in it, as esbuild printed it. */
  readonly mentions: ReadonlySet<string>;
  readonly deferred?: DeferredPart;
}

export interface Definition {
  readonly name: string;
  readonly text: string;
}

/** `var …variables, initialiser = helper(() => { body` */
export interface DeferredPart {
  readonly variables: readonly string[];
  readonly initialiser: string;
  readonly helper: string;
  /** Up to the end of the module, so it closes the call. */
  readonly body: string;
}

const FUNCTION = /^(?:async )?function\*? ([\w$]+)\(.*?\n\}\n/gms;
const NAMESPACE = /^var ([\w$]+) = \{\};\n[\w$]+\(\1, \{\n.*?\n\}\);\n/ms;
const ANNOTATION = /^\/\/ @__NO_SIDE_EFFECTS__\n/gm;
const DEFERRING_HELPER = /([\w$]+) = \([\w$]+, [\w$]+, [\w$]+\) => \(\) => \{\n/;

function readModule(path: string, text: string, helper: string | undefined): PrintedModule {
  const openings = text.matchAll(/^var ((?:[\w$]+, )*)([\w$]+) = ([\w$]+)\(\(\) => \{\n(?: {2}"use strict";\n)?/gm);
  const opening = [...openings].find((match) => match[3] === helper);
  const mentions = new Set(namesIn(text));
  if (!opening || !helper) return { path, mentions, functions: [], eager: text };
  const [{ length }, variables = "", initialiser = ""] = opening;
  const functions: Definition[] = [];
  const hoisted = text.slice(0, opening.index).replace(FUNCTION, (declaration: string, name: string): string => {
    functions.push({ name, text: declaration });
    return "";
  });
  // Nothing reads the object of a module's exports before the module has started.
  const namespace = NAMESPACE.exec(hoisted);
  const eager = namespace ? hoisted.replace(namespace[0], "") : hoisted;
  const body = text.slice(opening.index + length);
  const exported = namespace ? { name: namespace[1] ?? "", text: namespace[0].slice("var ".length) } : undefined;
  return {
    path,
    mentions,
    functions,
    exported,
    eager,
    deferred: { variables: namesIn(variables), initialiser, helper, body },
  };
}

/** The first has no path, and holds esbuild's helpers. */
export function readModules(code: string): PrintedModule[] {
  const [helpers = "", ...rest] = code.replace(ANNOTATION, "").split(/^\/\/ (.*)\n/m);
  const helper = DEFERRING_HELPER.exec(helpers)?.[1];
  const modules = rest.flatMap((path, index) => (index % 2 ? [] : [readModule(path, rest[index + 1] ?? "", helper)]));
  return [readModule("", helpers, undefined), ...modules];
}

/** The names that have no value until the module starts. */
export function namesOwnedBy({ functions, exported, deferred }: PrintedModule): string[] {
  return [...[...functions, exported ?? []].flat().map(({ name }) => name), ...(deferred?.variables ?? [])];
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
/** A division looks like a regular expression that starts with a space, so the rest of its line counts as code. */
const DIVISION = /(\/=? .*)/;
const REGULAR_EXPRESSION = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/\w*/;
const TEXT = new RegExp([STRING, COMMENT, DIVISION, REGULAR_EXPRESSION].map(({ source }) => source).join("|"), "g");
/** esbuild may also call a variable `of`, and every loop would then seem to use it. */
const LOOP_HEAD = /(for (?:await )?\((?:let|const|var) (?:[\w$]+|\[[^;\n]*?\]|\{[^;\n]*?\})) of /g;
/** A key such as `on` may be a variable's name too. Only a `case` has a variable right before a colon. */
const KEY = /(^ *|[{,] )[\w$]+:/gm;
/** A word that is no property. */
const VARIABLE = /(?<![\w$#]|[^.]\.)[A-Za-z_$][\w$]*/g;

/** Every variable that some code mentions, among a few other words. No inner scope reuses a top-level name. */
export function namesIn(code: string): string[] {
  return code.replace(TEXT, " $1").replace(LOOP_HEAD, "$1 ").replace(KEY, "$1").match(VARIABLE) ?? [];
}
