import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { addAbortSignal, type Readable } from "node:stream";
import { factsOf } from "@hooks/protocol";
import { asTexts } from "../sources/json.ts";
import { type Call, type Reply, readLimited } from "./call.ts";
import { type CommandLine, commandLineOf } from "./command-line.ts";

const DRAIN_MS = 500;

function endGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(process.platform === "win32" ? child.pid : -child.pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
  for (const stream of child.stdio) stream?.destroy();
}

async function run({ program, args, env }: CommandLine, { payload, setup, signal }: Call<"command">): Promise<Reply> {
  const cwd = asTexts(payload.cwd).find(existsSync) ?? setup.directory;
  // As in the client, a hook has a session of its own and so no terminal.
  const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32" });
  const end = (): void => endGroup(child);
  signal.addEventListener("abort", end);
  // A hook need not read its input.
  child.stdin.on("error", () => undefined).end(`${JSON.stringify(payload)}\n`);
  // A program that the hook left running may hold the pipes open, and the client does not wait for it.
  const drained = new AbortController();
  child.once("exit", () => setTimeout(() => setImmediate(() => drained.abort()), DRAIN_MS).unref());
  const read = (stream: Readable): Promise<string> =>
    readLimited(addAbortSignal(drained.signal, stream), drained.signal);
  try {
    const [[code, killedBy], stdout, stderr] = await Promise.all([
      once(child, "exit"),
      read(child.stdout),
      read(child.stderr),
    ]);
    return { stdout, stderr, exitCode: code ?? 128 + constants.signals[killedBy as NodeJS.Signals] };
  } catch (error) {
    end();
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall?.startsWith("spawn") ? new Error(`${program} could not be started (${code})`) : error;
  } finally {
    signal.removeEventListener("abort", end);
  }
}

export async function runCommand(call: Call<"command">): Promise<Reply> {
  const line = commandLineOf(call.hook, call.source, call.setup);
  if (call.source.plugin) mkdirSync(call.source.plugin.dataDirectory, { recursive: true });
  const withEnvFile = (file?: string): CommandLine => ({ ...line, env: { ...line.env, CLAUDE_ENV_FILE: file } });
  if (!factsOf(call.event).hasEnvFile || call.hook.shell === "powershell") return run(withEnvFile(), call);

  const scratch = mkdtempSync(join(tmpdir(), "hooks-env-"));
  const file = join(scratch, "env.sh");
  try {
    const reply = await run(withEnvFile(file), call);
    return { ...reply, envScript: existsSync(file) ? readFileSync(file, "utf8") : undefined };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
