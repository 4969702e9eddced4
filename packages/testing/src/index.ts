export type { RunOptions, Subject } from "./answer.ts";
export { bash, type PayloadFields, type PayloadOf, payload } from "./payloads.ts";
export { createProject, run, ScratchProject } from "./project.ts";
export type { Result } from "./result.ts";
export { cleanEnv, type Files, writeFiles } from "./scratch.ts";
