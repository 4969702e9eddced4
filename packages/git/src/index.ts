export * from "./git.ts";
export * from "./status.ts";
