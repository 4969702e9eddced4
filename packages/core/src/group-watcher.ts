import { spawn } from "node:child_process";
import type { Socket } from "node:net";

// A runner that is killed, or stuck in a handler's loop, cannot end its programs. So a shell is told of them, and ends
// them when its stdin closes, which it does however the runner ends.
const END_THE_LAST_LIST = 'while read -r line; do list=$line; done; [ -z "$list" ] || kill -s KILL -- $list';

const groups = new Set<number>();
let watcher: Socket | undefined;

function startWatcher(): Socket | undefined {
  const shell = spawn("/bin/sh", ["-c", END_THE_LAST_LIST], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const forget = (): void => {
    watcher = undefined;
  };
  shell.on("error", forget).unref();
  return (shell.stdin as Socket | undefined)?.on("error", forget).unref();
}

function tellWatcher(): void {
  watcher ??= startWatcher();
  watcher?.write(`${[...groups].map((group) => -group).join(" ")}\n`);
}

/** Has a process group ended should this process end first. Returns the way to take that back. */
export function watchGroup(group: number): () => void {
  groups.add(group);
  tellWatcher();
  return (): void => {
    groups.delete(group);
    tellWatcher();
  };
}
