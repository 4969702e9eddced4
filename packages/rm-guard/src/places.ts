import { type Context, homeDirectory, isWithin, projectRoot } from "@hooks/core";
import { realPath } from "@hooks/shell";

/** The real paths of the directories that decide how a deletion is judged. */
export interface Places {
  readonly home: string | undefined;
  /** Where Claude works and where the session began, which differ in a worktree. */
  readonly projects: readonly string[];
  readonly temps: readonly string[];
}

export function placesOf(ctx: Context): Places {
  const { env } = ctx;
  const real = (paths: (string | undefined)[]): string[] => [
    ...new Set(paths.flatMap((path) => (path ? realPath(path) : []))),
  ];
  const [home] = real([homeDirectory(env)]);
  return {
    home,
    projects: real([ctx.projectDir, env.CLAUDE_PROJECT_DIR && projectRoot(env.CLAUDE_PROJECT_DIR, env)]),
    temps: real([env.TMPDIR, env.TEMP, env.TMP, "/tmp", "/var/tmp", "/dev/shm"]).filter(
      (path) => path !== home && path !== "/",
    ),
  };
}

export type Zone = { readonly kind: "project"; readonly root: string } | { readonly kind: "temp" | "outside" };

/** The nearest known directory decides, since a project or a home can itself be in a temp directory. */
export function zoneOf(path: string, { home, projects, temps }: Places): Zone {
  const [nearest = ""] = [...projects, ...temps, ...(home ? [home] : [])]
    .filter((directory) => isWithin(directory, path))
    .sort((a, b) => b.length - a.length);
  if (projects.includes(nearest)) return { kind: "project", root: nearest };
  return { kind: temps.includes(nearest) && nearest !== path ? "temp" : "outside" };
}
