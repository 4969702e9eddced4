import type { Handler } from "@hooks/core";
import { eventNames, factsOf, type Hook } from "@hooks/protocol";
import { httpPaths } from "@hooks/runner/http";
import { type Wiring, wiringThrough } from "../wiring/entries.ts";
import { TOKEN_VARIABLE } from "./options.ts";

const unreachable = eventNames.filter((event) => !factsOf(event).hookTypes.includes("http"));

/** The `hooks` that a client needs. The token is named, and never printed. */
export function clientWiring(handlers: readonly Handler[], url: string): Wiring {
  return wiringThrough(handlers, (event, background): Hook | undefined => {
    if (unreachable.includes(event)) return undefined;
    return {
      type: "http",
      url: url + (background ? httpPaths.background : httpPaths.events),
      headers: { Authorization: `Bearer $${TOKEN_VARIABLE}` },
      allowedEnvVars: [TOKEN_VARIABLE],
    };
  });
}

export function unreachedListeners(handlers: readonly Handler[]): string[] {
  return handlers.flatMap(({ definition: { name, on } }) =>
    unreachable
      .filter((event) => on[event])
      .map((event) => `${name} listens to ${event}, which Claude Code never sends to an http hook.`),
  );
}
