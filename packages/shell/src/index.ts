export { analyze, type Dialect } from "./analyze.ts";
export { patternToRegExp } from "./expand/pattern.ts";
export { limits } from "./limits.ts";
export * from "./model.ts";
export { entryOf, literal, type OptionSyntax, type ParsedOptions, parseOptions, valuesOf } from "./options.ts";
export { applyFilters, isOpaque, replaceUnknown } from "./origins.ts";
export {
  absolute,
  entriesOf,
  entryPath,
  filesUnder,
  INSTALLED,
  inspect,
  namesItsTarget,
  readSmallFile,
  realPath,
} from "./paths.ts";
export { type GitCall, parseGitCall } from "./programs/git.ts";
export { grepFilter } from "./programs/line-filters.ts";
export { analyzeToolCall, type SharingContext, type ShellToolCall } from "./tool-call.ts";
export { count, describeProblem, printable, showPath, some } from "./wording.ts";
