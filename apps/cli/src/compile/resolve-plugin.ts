import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild, ResolveResult } from "esbuild";
import { CLI_DIRECTORY, packageOf } from "./packages.ts";

/** One copy serves every handler. */
const PEERS = /^@hooks\/(core|protocol)(\/|$)/;
/** Heavy, and needed by few events: when loaded with `import()`, each gets a file of its own. */
const SET_APART = ["execa"];

type Resolver = (args: OnResolveArgs, directories: readonly string[]) => Promise<ResolveResult | undefined>;

/** Each question starts esbuild's resolver afresh, and a bundle asks the same few hundreds of times. */
function firstFound(build: PluginBuild): Resolver {
  const answers = new Map<string, Promise<ResolveResult>>();
  return async ({ path, kind }: OnResolveArgs, directories: readonly string[]): ReturnType<Resolver> => {
    for (const resolveDir of directories) {
      const key = [path, kind, resolveDir].join("\0");
      const answer = answers.get(key) ?? build.resolve(path, { kind, resolveDir, pluginData: { nested: true } });
      answers.set(key, answer);
      if ((await answer).errors.length === 0) return answer;
    }
    return undefined;
  };
}

/**
 * Finds `@hooks/*`, zod and execa in the project if it has them, and otherwise in the CLI's own install.
 * `setApart` receives the entry point of each package that needs a file of its own, by that file's name.
 */
export function resolvePlugin(projectDirectory: string, setApart: Map<string, string>): Plugin {
  return {
    name: "resolve",
    setup(build: PluginBuild): void {
      const resolveFirst = firstFound(build);
      build.onResolve(
        { filter: /^(@hooks\/|zod(\/|$)|execa$)/ },
        async (args): Promise<OnResolveResult | undefined> => {
          if (args.pluginData?.nested) return undefined;
          const near = PEERS.test(args.path)
            ? [projectDirectory, args.resolveDir]
            : [args.resolveDir, projectDirectory];
          const result = await resolveFirst(args, [...near, CLI_DIRECTORY]);
          if (!result || args.kind !== "dynamic-import" || !SET_APART.includes(args.path)) return result;
          const name = `${args.path}-${packageOf(result.path)?.version}.cjs`;
          setApart.set(name, result.path);
          return { path: `./${name}`, external: true };
        },
      );
    },
  };
}
