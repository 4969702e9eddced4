import type { Environment } from "./directories.ts";

export interface ExecOptions {
  readonly cwd?: string;
  /** Laid over `ctx.env`. An undefined value removes a variable. */
  readonly env?: Environment;
  readonly input?: string;
  /** Seconds. The handler's own deadline applies too. */
  readonly timeout?: number;
}

export interface ExecResult {
  readonly stdout: string;
  readonly stderr: string;
  /** Undefined when the program could not start or was killed. */
  readonly exitCode: number | undefined;
  readonly timedOut: boolean;
  /** Why there is no exit code. */
  readonly failure: string | undefined;
}

/** Runs a program with no shell. A failing program is a result, not an exception. */
export type Exec = (program: string, args?: readonly string[], options?: ExecOptions) => Promise<ExecResult>;

const running = new Set<() => void>();

/** The watcher is one more process to start, which a short run whose programs finish at once can do without. */
let watchAfterMs = 100;

/** For a process that lasts, where the watcher starts once for all events. */
export function watchProgramsFromTheStart(): void {
  watchAfterMs = 0;
}

/** Ends every program that `ctx.exec` still has running, for a process that is about to exit. */
export function endRunningPrograms(): void {
  for (const end of running) end();
}

export function createExec(base: { cwd: string; env: Environment; signal: AbortSignal }): Exec {
  return async (program: string, args: readonly string[] = [], options: ExecOptions = {}): Promise<ExecResult> => {
    const { execa } = await import("execa");
    const { watchGroup } = await import("./group-watcher.ts");
    base.signal.throwIfAborted();
    // A process group of its own lets a deadline end the program's children too.
    const grouped = process.platform !== "win32";
    const child = execa(program, args, {
      cwd: options.cwd ?? base.cwd,
      env: { ...base.env, ...options.env },
      extendEnv: false,
      ...(options.input === undefined ? { stdin: "ignore" } : { input: options.input }),
      reject: false,
      stripFinalNewline: false,
      detached: grouped,
    });
    const end = (): void => {
      try {
        if (child.pid) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
      // A daemon that left the group could otherwise hold the pipes open for ever.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    let timedOut = false;
    const expire = (): void => {
      timedOut = true;
      end();
    };
    const timer = options.timeout === undefined ? undefined : setTimeout(expire, options.timeout * 1000);
    let unwatch: (() => void) | undefined;
    const watch = (): void => {
      if (grouped && child.pid) unwatch = watchGroup(child.pid);
    };
    const watchTimer = watchAfterMs > 0 ? setTimeout(watch, watchAfterMs) : void watch();
    running.add(end);
    base.signal.addEventListener("abort", end);
    const result = await child;
    clearTimeout(timer);
    clearTimeout(watchTimer);
    unwatch?.();
    running.delete(end);
    base.signal.removeEventListener("abort", end);

    const exitCode = timedOut ? undefined : result.exitCode;
    const failure = timedOut ? `no answer within ${options.timeout} s` : result.originalMessage || result.shortMessage;
    return {
      stdout: result.stdout ?? "",
      stderr: result.stderr ?? "",
      exitCode,
      timedOut,
      failure: exitCode === undefined ? failure : undefined,
    };
  };
}
