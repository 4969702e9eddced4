/** Tools' former names, which a matcher may still use. */
export const formerToolNames: Readonly<Record<string, readonly string[]>> = {
  Agent: ["Task"],
  TaskStop: ["KillShell", "KillBash"],
};
