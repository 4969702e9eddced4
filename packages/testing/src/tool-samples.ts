import { z } from "@hooks/core";
import { type ToolName, toolSchemas } from "@hooks/protocol";

export type Fields = Record<string, unknown>;

const SOURCE = "export const answer = 42;\n";
const shellInput = { command: "echo hello", description: "Run a command" };

const inputs: { readonly [Tool in ToolName]?: Fields } = {
  Bash: shellInput,
  PowerShell: shellInput,
  Monitor: { ...shellInput, timeout_ms: 300_000 },
  Read: { file_path: "src/index.ts" },
  Write: { file_path: "src/index.ts", content: SOURCE },
  Edit: { file_path: "src/index.ts", old_string: "41", new_string: "42", replace_all: false },
  NotebookEdit: { notebook_path: "analysis.ipynb", new_source: "print(42)" },
  Glob: { pattern: "**/*.ts" },
  Grep: { pattern: "answer" },
  WebFetch: { url: "https://example.com/", prompt: "Summarise the page" },
};

const responses: { readonly [Tool in ToolName]?: (input: Fields) => Fields } = {
  Bash: (): Fields => ({ isImage: false, noOutputExpected: false }),
  Read: ({ file_path }: Fields): Fields => ({
    file: { filePath: file_path, content: SOURCE, numLines: 2, startLine: 1, totalLines: 2 },
  }),
  Write: ({ file_path, content }: Fields): Fields => ({
    filePath: file_path,
    content,
    originalFile: null,
    userModified: false,
  }),
  Edit: ({ file_path, old_string, new_string, replace_all }: Fields): Fields => ({
    filePath: file_path,
    oldString: old_string,
    newString: new_string,
    originalFile: old_string,
    replaceAll: replace_all,
    userModified: false,
  }),
  NotebookEdit: ({ notebook_path, new_source }: Fields): Fields => ({ notebook_path, new_source }),
};

const EMPTY: Readonly<Fields> = { string: "", number: 0, integer: 0, boolean: false, array: [], null: null };

/** The least that satisfies a schema. */
function least(schema: z.core.JSONSchema._JSONSchema | undefined): unknown {
  if (typeof schema !== "object") return null;
  const { type, anyOf, examples, properties, required = [] } = schema;
  if (anyOf) return least(anyOf[0]);
  if (type === "object") return Object.fromEntries(required.map((key) => [key, least(properties?.[key])]));
  return schema.const ?? schema.enum?.[0] ?? examples?.[0] ?? structuredClone(EMPTY[String([type].flat()[0])]);
}

const isBuiltIn = (tool: string): tool is ToolName => Object.hasOwn(toolSchemas, tool);

export function sampleInput(tool: string): Fields {
  return isBuiltIn(tool) ? { ...(least(z.toJSONSchema(toolSchemas[tool].input)) as Fields), ...inputs[tool] } : {};
}

export function sampleResponse(tool: string, input: Fields): unknown {
  if (!isBuiltIn(tool)) return [{ type: "text", text: "ok" }];
  const required = least(z.toJSONSchema(toolSchemas[tool].response));
  return responses[tool] ? { ...(required as Fields), ...responses[tool](input) } : required;
}
