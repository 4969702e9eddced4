// The least that a hook written with cc-hooks-ts does: it validates the event and tries one pattern.
import { defineHook, runHook } from "cc-hooks-ts";

await runHook(
  defineHook({
    trigger: { PreToolUse: true },
    run: (context) =>
      /\brm -rf \/$/.test(context.input.tool_input.command) ? context.blockingError("No.") : context.success(),
  }),
);
