import type { Environment } from "@hooks/core";
import type { Options } from "./options.ts";

type Form = Exclude<Options["terminal"], "auto" | "none">;

const LONGEST_TEXT = 200;

function formByName(name: string): Form | undefined {
  if (/kitty/i.test(name)) return "osc99";
  if (/iterm/i.test(name)) return "osc9";
  return /ghostty|wezterm|warp|foot|rxvt/i.test(name) ? "osc777" : undefined;
}

/** A terminal's own variables are inherited by any other that is started from it, so they count last. */
export function detectForm(env: Environment): Form {
  const program = /^(tmux|screen)$/.test(env.TERM_PROGRAM ?? "") ? undefined : env.TERM_PROGRAM;
  const named = formByName(env.TERM ?? "") ?? formByName(program ?? env.LC_TERMINAL ?? "");
  if (named || program) return named ?? "bell";
  if (env.KITTY_WINDOW_ID) return "osc99";
  if (env.ITERM_SESSION_ID) return "osc9";
  return env.GHOSTTY_RESOURCES_DIR || env.WEZTERM_PANE || env.KONSOLE_VERSION ? "osc777" : "bell";
}

/** One short line with no control character, which could end the sequence and start another. */
export function oneLine(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim();
  const characters = [...line.slice(0, 2 * LONGEST_TEXT + 2)];
  return characters.length > LONGEST_TEXT ? `${characters.slice(0, LONGEST_TEXT - 1).join("")}…` : line;
}

/** The client adds tmux's and screen's wrapping itself. */
export function sequenceFor(form: Form, rawTitle: string, rawBody: string): string {
  const [title, body] = [oneLine(rawTitle), oneLine(rawBody)];
  switch (form) {
    case "osc9":
      return `\x1b]9;${title}: ${body}\x07`;
    case "osc99": {
      // A notification replaces an earlier one with the same id, which may be another session's.
      const id = Math.random().toString(36).slice(2);
      return `\x1b]99;i=${id}:d=0;${title}\x1b\\\x1b]99;i=${id}:p=body;${body}\x1b\\`;
    }
    case "osc777":
      return `\x1b]777;notify;${title.replaceAll(";", ",")};${body.replaceAll(";", ",")}\x07`;
    case "bell":
      return "\x07";
  }
}
