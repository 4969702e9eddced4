export * from "./file-kinds.ts";
export * from "./losses.ts";
export * from "./saves.ts";
export * from "./wording.ts";
