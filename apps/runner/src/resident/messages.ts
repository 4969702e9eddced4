import type { Payload } from "@hooks/core/runtime";
import type { EventName } from "@hooks/protocol/facts";
import type { EntrySettings } from "../entry-settings.ts";
import type { ServerReply } from "../server-reply.ts";

/** What the entry file hands to the server and to each thread. */
export interface Host {
  /** Where the runner's files are. */
  readonly directory: string;
  /** Runs a compiled file, once, and returns its exports. */
  load(name: string): unknown;
  /** Lets `adapt` stand between Node's modules and the code that loads them from now on. */
  adaptBuiltins(adapt: (id: string, builtin: unknown) => unknown): void;
}

export type Entries = { readonly [Event in EventName]?: EntrySettings };

export type ToThread =
  | { readonly kind: "event"; readonly id: number; readonly event: EventName; readonly input: Payload }
  | { readonly kind: "end-programs" }
  | { readonly kind: "exit" };

export type FromThread =
  | { readonly kind: "ready"; readonly entries: Entries }
  | { readonly kind: "broken"; readonly failure: string }
  | { readonly kind: "reply"; readonly id: number; readonly reply: ServerReply };
