import { residentFiles } from "@hooks/runner/layout";
import type { Plugin, PluginBuild } from "esbuild";
import { type Bundle, bundle } from "./bundle.ts";

/** The SDK validates only the answers to a server's questions, and ours asks none. Ajv's version would also drift. */
const withoutAjv: Plugin = {
  name: "without-ajv",
  setup(build: PluginBuild): void {
    build.onLoad({ filter: /[\\/]validation[\\/]ajv-provider\.js$/ }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
  },
};

/** What a resident runner has beyond a plain one, by name. */
export async function bundleResident(directory: string): Promise<[string, Bundle][]> {
  const mainOf = (part: string): string => `export { main } from "@hooks/runner/resident/${part}";`;
  return [
    [residentFiles.server, await bundle({ entry: mainOf("server"), directory, plugins: [withoutAjv] })],
    [residentFiles.thread, await bundle({ entry: mainOf("thread"), directory })],
    [
      residentFiles.entry,
      await bundle({ entry: 'import "@hooks/runner/resident/entry";', directory, runsDirectly: true }),
    ],
  ];
}
