export * from "./client.ts";
export * from "./facts/index.ts";
export * from "./input.ts";
export * from "./json-schemas.ts";
export type { OpenEnum } from "./lenient.ts";
export * from "./output.ts";
export * from "./permissions.ts";
export * from "./settings.ts";
export * from "./tools/index.ts";
