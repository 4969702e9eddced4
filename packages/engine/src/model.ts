import type { Environment } from "@hooks/core";
import type { EventName, Hook } from "@hooks/protocol";

export type Json = Readonly<Record<string, unknown>>;
export type JsonPath = readonly (string | number)[];

export interface Plugin {
  /** `name@marketplace`. */
  readonly id: string;
  readonly name: string;
  readonly root: string;
  readonly dataDirectory: string;
  readonly manifest: Json;
  /** The values of `${user_config.*}`. A default in the manifest counts only once the user has accepted it. */
  readonly options: Json;
  /** Managed settings turn it on, so its hooks count as managed. */
  readonly managed: boolean;
}

/** A file that can declare hooks. */
export interface Source {
  readonly kind: "user" | "project" | "local" | "flag" | "managed" | "plugin" | "skill" | "agent";
  readonly file: string;
  /** Of the plugin, skill or agent. */
  readonly name?: string;
  readonly plugin?: Plugin;
}

/** A value in a JSON file, or in a Markdown file's frontmatter. */
export interface Place {
  readonly source: Source;
  readonly path: JsonPath;
}

/** What keeps a hook from ever running. */
export interface Obstacle {
  readonly kind: "voidFile" | "setting" | "trust";
  readonly why: string;
  /** The setting that does it. */
  readonly place?: Place;
}

/** One valid hook, with the event and the matcher that it is listed under. */
export interface Entry extends Place {
  readonly event: EventName;
  readonly matcher?: string;
  readonly hook: Hook;
  readonly off?: Obstacle;
}

/** Something in a source that the client cannot use, and passes over in silence. */
export interface Fault extends Place {
  readonly kind: "unreadable" | "invalid" | "unknownEvent";
  readonly message: string;
  /** The client ignores the file's valid hooks too. */
  readonly voidsFile: boolean;
}

export interface Declared {
  readonly entries: readonly Entry[];
  readonly faults: readonly Fault[];
}

export interface LaunchOptions {
  /** Where Claude Code is started. */
  readonly directory: string;
  readonly env: Environment;
  /** A session with a user, which needs a trusted workspace and cannot defer. The default is `claude -p`. */
  readonly interactive?: boolean;
  /** As `claude --settings`. */
  readonly settingsFile?: string;
  /** As `claude --plugin-dir`. */
  readonly pluginDirectories?: readonly string[];
  /** Holds `managed-settings.json`. The default is the system's. */
  readonly managedDirectory?: string;
}

export interface SettingsFile extends Declared {
  readonly source: Source;
  /** Empty when the client ignores the file. */
  readonly values: Json;
}

/** Everything that the client knows about hooks once it has started. */
export interface Setup extends Declared {
  readonly directory: string;
  readonly interactive: boolean;
  /** With the `env` of the settings applied. */
  readonly env: Environment;
  /** The weakest first. */
  readonly settings: readonly SettingsFile[];
  readonly plugins: readonly Plugin[];
  readonly mcpServers: ReadonlyMap<string, McpServer>;
  /** The setting or file that keeps each of the other servers from starting. */
  readonly refusedMcpServers: ReadonlyMap<string, string>;
}

export interface McpServer {
  readonly config: Json;
  readonly plugin?: Plugin;
}
