function duration(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export const messages = {
  title: (project: string): string => `Claude Code: ${project}`,
  needsInput: "Claude needs your input",
  finished: (seconds: number): string => `Finished after ${duration(seconds)}`,
  failed: (error: string): string => `Stopped by an error: ${error.replaceAll("_", " ")}`,
  webhookFailed: (variable: string, cause: string): string =>
    `notify: the webhook in ${variable} was not reached, because ${cause}. Check that variable's URL.`,
};
