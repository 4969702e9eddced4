export { changedInputs, digestSource } from "./staleness.ts";
export { anchorClaudeDirectory } from "./tidy.ts";
