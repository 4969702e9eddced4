import { dirname } from "node:path";
import type { Environment } from "@hooks/core";
import type { Hook } from "@hooks/protocol";
import type { Plugin, Setup, Source } from "../model.ts";

type CommandHook = Extract<Hook, { type: "command" }>;

export interface CommandLine {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Environment;
  /** What a POSIX shell is given, for a hook in shell form. */
  readonly script?: string;
}

const PATH_PLACEHOLDER = /\$\{(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\}/g;
const OPTION_PLACEHOLDER = /\$\{user_config\.([^}]+)\}/g;

export function pathVariables(setup: Setup, plugin: Plugin | undefined): Record<string, string> {
  return {
    CLAUDE_PROJECT_DIR: setup.directory,
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.dataDirectory }),
  };
}

export function fillOptions(text: string, plugin: Plugin | undefined): string {
  if (!plugin) return text;
  return text.replace(OPTION_PLACEHOLDER, (_placeholder: string, key: string): string => {
    if (plugin.options[key] === undefined) throw new Error(`the plugin's option ${key} has no value`);
    return String(plugin.options[key]);
  });
}

function environmentFor(setup: Setup, plugin: Plugin | undefined, paths: Environment): Environment {
  const inherited = Object.entries(setup.env).filter(([name]) => !name.startsWith("OTEL_"));
  const options = Object.entries(plugin?.options ?? {}).map(([key, value]) => [
    `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, "_").toUpperCase()}`,
    String(value),
  ]);
  return { ...Object.fromEntries([...inherited, ...options]), CLAUDECODE: "1", ...paths };
}

/** What the client would start. Throws where it would refuse to. */
export function commandLineOf(hook: CommandHook, source: Source, setup: Setup): CommandLine {
  const { plugin } = source;
  const paths = pathVariables(setup, plugin);
  if (source.kind === "skill") paths.CLAUDE_PLUGIN_ROOT ??= dirname(source.file);
  const env = environmentFor(setup, plugin, paths);
  for (const [placeholder, name = ""] of [hook.command, ...(hook.args ?? [])].join(" ").matchAll(PATH_PLACEHOLDER)) {
    if (!paths[name]) throw new Error(`${placeholder} has a value only in a plugin's hooks`);
  }
  const fill = (text: string): string =>
    fillOptions(text, plugin).replace(
      PATH_PLACEHOLDER,
      (_placeholder: string, name: string): string => paths[name] ?? "",
    );
  if (hook.args) return { program: fill(hook.command), args: hook.args.map(fill), env };

  if (plugin && hook.command.match(OPTION_PLACEHOLDER)) {
    throw new Error('${user_config.*} works only in the exec form, which has "args"');
  }
  if (hook.shell === "powershell") {
    // PowerShell would report a program's exit code 2 as 1.
    const script = `${hook.command.replace(PATH_PLACEHOLDER, "$${env:$1}")}\nif (!$?) { exit $(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }) }`;
    return {
      program: "pwsh",
      args: ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", script],
      env,
    };
  }
  const shell = process.platform === "win32" ? (env.CLAUDE_CODE_GIT_BASH_PATH ?? "bash") : "/bin/sh";
  return { program: shell, args: ["-c", hook.command], env, script: hook.command };
}
