import { existsSync, mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { type Environment, stateDirectory } from "./directories.ts";
import { writePrivateFile } from "./private-file.ts";

/** One handler's memory for one session. Each key is a file, so parallel events never undo each other's keys. */
export interface SessionState {
  /** Private to the user and outside the project. It may not exist yet. */
  readonly directory: string;
  /** Undefined for a key that is missing or damaged. */
  get<Value = unknown>(key: string): Value | undefined;
  set(key: string, value: unknown): void;
  delete(key: string): void;
  /** True for exactly one caller in the session, also among parallel events. */
  once(key: string): boolean;
  clear(): void;
}

export function sessionsDirectory(env: Environment): string | undefined {
  const root = stateDirectory(env);
  return root && join(root, "sessions");
}

const LONGEST_NAME = 200;
const PLAIN = "abcdefghijklmnopqrstuvwxyz0123456789-";

/** Any text as one safe file name. */
function fileName(text: string): string {
  const safe = (character: string): string =>
    PLAIN.includes(character) ? character : `_${character.charCodeAt(0).toString(16)}_`;
  const escaped = text.split("").map(safe).join("") || "_";
  if (escaped.length <= LONGEST_NAME) return escaped;
  // Loading node:crypto for this rare case would slow every start.
  let hash = 0n;
  for (const character of escaped) hash = BigInt.asUintN(64, (hash ^ BigInt(character.charCodeAt(0))) * 0x100000001b3n);
  return `${escaped.slice(0, LONGEST_NAME)}.${hash.toString(36)}`;
}

export function openSessionState(env: Environment, sessionId: string, handler: string): SessionState {
  const sessions = sessionsDirectory(env);
  if (!sessions) throw new Error("session state needs HOME or XDG_STATE_HOME to be set");
  const directory = join(sessions, fileName(sessionId), fileName(handler));
  const fileOf = (key: string): string => `${directory}${sep}${fileName(key)}.json`;
  return {
    directory,
    get<Value>(key: string): Value | undefined {
      try {
        // Most keys are missing, and an error costs far more than a look.
        const file = fileOf(key);
        return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
      } catch {
        return undefined;
      }
    },
    set: (key: string, value: unknown): void => writePrivateFile(fileOf(key), JSON.stringify(value) ?? ""),
    delete(key: string): void {
      try {
        // `rmSync` would load a module of Node's first.
        unlinkSync(fileOf(key));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      }
    },
    once(key: string): boolean {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(fileOf(key), "true", { flag: "wx", mode: 0o600 });
        return true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
        throw error;
      }
    },
    clear: (): void => rmSync(directory, { recursive: true, force: true }),
  };
}
