import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { connect, type Server } from "node:net";

const UNSHARE = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const LOOPBACK_UP = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up';

const canIsolate: boolean = spawnSync("unshare", [...UNSHARE, "sh", "-c", LOOPBACK_UP]).status === 0;

/** Lays the directory in `$0` over /etc, for the processes of one mount namespace alone. */
const OVERLAY_ETC = 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc';

export function canOverlayEtc(directory: string): boolean {
  return canIsolate && spawnSync("unshare", [...UNSHARE, "--mount", "sh", "-c", OVERLAY_ETC, directory]).status === 0;
}

// Runs inside the namespace. A socket stays in the namespace that made it, so the test can accept on it from outside.
const LAUNCHER = `
  const [ports, program, ...args] = process.argv.slice(1);
  const handOver = (port) => new Promise((done) => {
    const server = require("node:net").createServer();
    server.listen(port, "127.0.0.1", () => process.send(port, server, () => server.close(done)));
  });
  Promise.all(JSON.parse(ports).map(handOver)).then(() => {
    require("node:child_process").spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
  });`;

export interface IsolatedOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The test's own loopback servers, which are all that the program can reach. */
  readonly ports: readonly number[];
  /** A directory whose files the program sees in /etc, such as managed settings. It needs `canOverlayEtc`. */
  readonly etc?: string;
}

/** Starts a program in a process group of its own and, where the OS allows, with no network but `ports`. */
export function spawnIsolated(
  program: string,
  args: readonly string[],
  { cwd, env, ports, etc }: IsolatedOptions,
): ChildProcessWithoutNullStreams {
  if (!canIsolate) return spawn(program, args, { cwd, env, detached: true });
  const launcher = [process.execPath, "-e", LAUNCHER, JSON.stringify(ports), program, ...args];
  const shell = etc
    ? ["--mount", "sh", "-c", `${OVERLAY_ETC} && ${LOOPBACK_UP} && exec "$@"`, etc]
    : ["sh", "-c", `${LOOPBACK_UP} && exec "$@"`, "sh"];
  const child = spawn("unshare", [...UNSHARE, ...shell, ...launcher], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  child.on("message", (port, handle) => {
    const server = handle as Server;
    server.on("connection", (inside) => {
      const outside = connect(Number(port), "127.0.0.1");
      for (const socket of [inside, outside])
        socket.setNoDelay().on("error", () => [inside.destroy(), outside.destroy()]);
      inside.pipe(outside).pipe(inside);
    });
    child.once("close", () => server.close());
  });
  return child as ChildProcessWithoutNullStreams;
}

export function endProcessGroup({ pid }: { readonly pid?: number }): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
