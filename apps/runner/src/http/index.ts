export { containHandlers } from "../command/contain.ts";
export { logRunnerFailure } from "../log/log-outcomes.ts";
export { type HookServer, type HttpOptions, httpPaths, serveHooks } from "./server.ts";
