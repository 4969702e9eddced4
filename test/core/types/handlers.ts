// Compiled by types.test.ts, and never run.
import { allow, ask, context, defer, defineHandler, deny, notice, respond, wake, worktree, z } from "@hooks/core";

const configurable = defineHandler({
  name: "typed",
  options: z.object({ limit: z._default(z.number(), 3) }),
  on: {
    PreToolUse: {
      matcher: "Bash",
      run: (event, ctx) =>
        event.tool_input.command.length > ctx.options.limit ? [deny("long"), context("c")] : undefined,
    },
    PostToolUse: {
      matcher: "Edit | Write",
      run: async (event) =>
        context(event.tool_name === "Write" ? event.tool_input.content : event.tool_response.oldString),
    },
    PostToolUseFailure: { asyncRewake: true, run: (event) => wake(event.error) },
    PermissionRequest: { run: (event) => (event.tool_input.anything ? allow() : undefined) },
    SessionStart: { async: true, run: (event) => notice(event.source) },
    WorktreeCreate: { run: (event) => worktree(event.name) },
    Elicitation: { run: () => respond("decline") },
    SessionEnd: { run() {} },
  },
});
configurable();
configurable({ limit: 4 });
// @ts-expect-error: not an option
configurable({ limt: 4 });

// @ts-expect-error: Bash has no file_path
defineHandler({ name: "a", on: { PreToolUse: { matcher: "Bash", run: (event) => deny(event.tool_input.file_path) } } });
// @ts-expect-error: no matcher, so no known input
defineHandler({ name: "a", on: { PreToolUse: { run: (event) => deny(event.tool_input.command) } } });
// @ts-expect-error: nothing to block
defineHandler({ name: "a", on: { SessionStart: { run: () => deny("no") } } });
// @ts-expect-error: nobody to ask
defineHandler({ name: "a", on: { Stop: { run: async () => ask("no") } } });
// @ts-expect-error: only tool calls can be deferred
defineHandler({ name: "a", on: { PreModelSwitch: { run: () => [defer()] } } });
// @ts-expect-error: Claude is gone
defineHandler({ name: "a", on: { SessionEnd: { run: () => context("bye") } } });
// @ts-expect-error: too late to decide
defineHandler({ name: "a", on: { PreToolUse: { async: true, run: () => deny("no") } } });
// @ts-expect-error: needs asyncRewake
defineHandler({ name: "a", on: { Stop: { run: () => wake("up") } } });
// @ts-expect-error: not an event
defineHandler({ name: "a", on: { PreTool: { run: () => undefined } } });
