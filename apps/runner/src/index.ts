export type { Launch } from "./command/launch.ts";
export { runCommandHook } from "./command/main.ts";
export { type CommandResult, renderCommandResult } from "./command/render.ts";
export { type EntrySettings, entrySettings } from "./entry-settings.ts";
export { type Installation, installedHandlers, UPKEEP_HANDLER } from "./installation.ts";
