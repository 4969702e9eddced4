import type * as z from "zod/mini";
import { outsideTools } from "./outside.ts";
import { planningTools } from "./planning.ts";
import { workspaceTools } from "./workspace.ts";

/** Each built-in tool's `tool_input`, and the `tool_response` that PostToolUse carries. */
export const toolSchemas: typeof workspaceTools & typeof planningTools & typeof outsideTools = {
  ...workspaceTools,
  ...planningTools,
  ...outsideTools,
};

export type ToolName = keyof typeof toolSchemas;
export type ToolInput<Tool extends ToolName> = z.output<(typeof toolSchemas)[Tool]["input"]>;
export type ToolResponse<Tool extends ToolName> = z.output<(typeof toolSchemas)[Tool]["response"]>;
