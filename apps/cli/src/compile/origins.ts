import { dirname } from "node:path";
import type { HandlerDefinition } from "@hooks/core";
import type { OnLoadResult, OnResolveResult, Plugin, PluginBuild } from "esbuild";

const ORIGIN = "hooks.origin";

/** Gives each file a `defineHandler` that notes the file. For inspection only: its bundle holds absolute paths. */
export const originsPlugin: Plugin = {
  name: "origins",
  setup(build: PluginBuild): void {
    build.onResolve({ filter: /^@hooks\/core$/, namespace: "file" }, (args): OnResolveResult | undefined =>
      args.pluginData?.nested || !args.importer ? undefined : { path: args.importer, namespace: "origin" },
    );
    build.onLoad(
      { filter: /./, namespace: "origin" },
      ({ path }): OnLoadResult => ({
        resolveDir: dirname(path),
        contents: `export * from "@hooks/core";
          import { defineHandler as define } from "@hooks/core";
          export const defineHandler = (definition) =>
            define({ ...definition, [Symbol.for("${ORIGIN}")]: ${JSON.stringify(path)} });`,
      }),
    );
  },
};

/** The file that defined a handler, if its config was loaded with `originsPlugin`. */
export function originOf(definition: HandlerDefinition): string | undefined {
  return Reflect.get(definition, Symbol.for(ORIGIN));
}
