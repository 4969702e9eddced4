import { isComment, readSyntax, tokensOf } from "./syntax.ts";

const HINT = "// After editing this file, run `hooks sync`.";

export const EMPTY_CONFIG = `import { defineConfig } from "@hooks/core";

${HINT}
export default defineConfig({
  handlers: [],
});
`;

export const RECOMMENDED_CONFIG = `import { defineConfig } from "@hooks/core";
import recommended from "@hooks/preset-recommended";

${HINT}
export default defineConfig({
  extends: [recommended],
  handlers: [],
});
`;

/** Whether a config holds anything that `init`, `add` and `remove` would not have written: options, comments or code. */
export function isHandWritten(text: string): boolean {
  const syntax = readSyntax(text);
  if (!syntax) return true;
  const tokens = tokensOf(syntax);
  const hasComments = tokens.some((token) => isComment(token) && token.text !== HINT);
  const hasCode = syntax.file.program.body.some(({ type }) => !/^(Import|ExportDefault)Declaration$/.test(type));
  const lists = syntax.object.properties.map((property) =>
    property.type === "ObjectProperty" ? property.value : property,
  );
  const isPlain = lists.every(
    (list) =>
      list.type === "BooleanLiteral" ||
      (list.type === "ArrayExpression" &&
        list.elements.every((item) =>
          item?.type === "CallExpression"
            ? item.arguments.length === 0 && item.callee.type === "Identifier"
            : item?.type === "Identifier" || item?.type === "StringLiteral",
        )),
  );
  return hasComments || hasCode || !isPlain;
}
