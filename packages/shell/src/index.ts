export { analyze } from "./analyze.ts";
export { limits } from "./limits.ts";
export * from "./model.ts";
export { type OptionSyntax, type ParsedOptions, parseOptions } from "./options.ts";
export { absolute, entryPath, inspect, realPath } from "./paths.ts";
export { analyzeToolCall, type SharingContext, type ShellToolCall } from "./tool-call.ts";
