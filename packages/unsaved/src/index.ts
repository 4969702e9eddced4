export * from "./file-kinds.ts";
export * from "./hidden-edits.ts";
export * from "./losses.ts";
export * from "./saves.ts";
export * from "./wording.ts";
