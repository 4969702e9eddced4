import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bashCall } from "../support/payloads.ts";
import { HTTP_TOKEN, startHttp } from "../support/transports.ts";
import { memoryOf, printTable, scratchApp } from "./scratch-app.ts";

const CONNECTIONS = 16;
const SECONDS = 5;

const CONFIG = `import { defineHandler, deny } from "@hooks/core";
  const policy = defineHandler({ name: "policy", guard: true, remote: true, on: { PreToolUse: { matcher: "Bash",
    run: ({ tool_input }) => (/\\bnpm (i|install) -g\\b/.test(tool_input.command) ? deny("Tools are installed locally.") : undefined),
  } } });
  export default { handlers: [policy()] };`;

function requestFor(command: string): Buffer {
  const body = JSON.stringify(bashCall(command));
  const headers = [`authorization: Bearer ${HTTP_TOKEN}`, `content-length: ${Buffer.byteLength(body)}`];
  return Buffer.from(["POST / HTTP/1.1", "host: localhost", ...headers, "", body].join("\r\n"));
}

const [PASSED, DENIED] = [requestFor("git status"), requestFor("npm i -g pnpm")];

/** Each connection sends its next event when the last is answered. Raw sockets, since Node's client is the slower side. */
async function latencies(port: number, seconds: number, denyEvery: number): Promise<number[]> {
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  let sent = 0;
  const run = (done: () => void, fail: (error: Error) => void): void => {
    const socket = connect(port, "127.0.0.1").setNoDelay().setEncoding("utf8").on("error", fail).on("close", done);
    let [start, received, isDenied] = [0, "", false];
    const send = (): void => {
      [start, received, isDenied] = [performance.now(), "", ++sent % denyEvery === 0];
      if (start < end) socket.write(isDenied ? DENIED : PASSED);
      else socket.end();
    };
    socket.on("connect", send).on("data", (text: string): void => {
      received += text;
      if (!received.endsWith("}")) return;
      samples.push(performance.now() - start);
      if (received.startsWith("HTTP/1.1 200") && received.includes('"deny"') === isDenied) send();
      else socket.destroy(new Error(`A wrong answer: ${received}`));
    });
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, () => new Promise<void>(run)));
  return samples.sort((one, other) => one - other);
}

/** Prints how many events a second `hooks serve` answers on loopback. */
export async function benchHttp(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "hooks-bench-"));
  const server = await startHttp(scratchApp(root, { ".claude/hooks.config.ts": CONFIG }));
  try {
    const isPinned = spawnSync("taskset", ["--all-tasks", "--pid", "1", String(server.pid)]).status === 0;
    const port = Number(new URL(server.url).port);
    await latencies(port, 2, 10);
    const rows: string[][] = [];
    for (const [name, denyEvery] of [
      ["None denied", Infinity],
      ["One in ten denied and logged", 10],
      ["All denied and logged", 1],
    ] as const) {
      const samples = await latencies(port, SECONDS, denyEvery);
      const at = (share: number): string => samples[Math.floor(samples.length * share)]?.toFixed(1) ?? "-";
      rows.push([name, (samples.length / SECONDS).toFixed(0), at(0.5), at(0.99), memoryOf(server.pid).toFixed(0)]);
    }
    const title = `\`hooks serve\`, ${isPinned ? "one core" : "not pinned to a core"}, ${CONNECTIONS} connections`;
    printTable([title, "Events a second", "Median, ms", "p99, ms", "Memory, MB"], rows);
  } finally {
    await server.stop();
    rmSync(root, { recursive: true, force: true });
  }
}
