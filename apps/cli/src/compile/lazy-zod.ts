import { type Definition, namesIn, namesOwnedBy, type PrintedModule } from "./printed-modules.ts";

// Every handler imports zod for its options, and few events build a schema.

const INITIALISER_CALL = /^ {2}([\w$]+)\(\);\n/gm;

function isZod({ path }: PrintedModule): boolean {
  return /(^|\/)node_modules\/zod\//.test(path);
}

/** Up to the start of its body. All of it, if its parameters take several lines. */
function headOf({ text }: Definition): string {
  const line = text.slice(0, text.indexOf("\n") + 1);
  return line.endsWith(") {\n") && !line.includes("=") ? line : text;
}

/** Starts zod in the functions that use it, instead of in every module that imports it. */
export function withZodOnDemand(modules: readonly PrintedModule[]): PrintedModule[] {
  const zod = modules.filter(isZod);
  const initialisers = new Set(zod.map(({ deferred }) => deferred?.initialiser));
  const names = new Set(zod.flatMap(namesOwnedBy));
  const usesZod = (code: string): boolean => namesIn(code).some((name) => names.has(name));

  const entries = new Set<string>();
  const withoutStart = (body: string): string =>
    body.replace(INITIALISER_CALL, (call, name) => (initialisers.has(name) && entries.add(name) ? "" : call));
  const stripped = modules.map((module) =>
    module.deferred && !isZod(module)
      ? { ...module, deferred: { ...module.deferred, body: withoutStart(module.deferred.body) } }
      : module,
  );
  // Optional, since a word can pass for one of zod's names in code that runs before zod is declared.
  const start = [...entries].map((name) => `${name}?.();\n`).join("");
  const starting = (declared: Definition): Definition => {
    const head = headOf(declared);
    return usesZod(declared.text) ? { ...declared, text: head + start + declared.text.slice(head.length) } : declared;
  };

  return stripped.map((module): PrintedModule => {
    const { functions, exported, eager, deferred, mentions } = module;
    if (isZod(module) || ![...mentions].some((name) => names.has(name))) return module;
    if (!deferred) return { ...module, eager: start + eager };
    return usesZod(eager + (exported?.text ?? "") + deferred.body + functions.map(headOf).join(""))
      ? { ...module, deferred: { ...deferred, body: start + deferred.body } }
      : { ...module, functions: functions.map(starting) };
  });
}
