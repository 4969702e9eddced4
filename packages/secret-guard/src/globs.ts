import { type Context, homeDirectory } from "@hooks/core";
import { realPath } from "@hooks/shell";
import picomatch from "picomatch";

/** Tests whether a path, or a directory around it, matches one of the user's globs. A bare name matches anywhere. */
export function globMatcher(globs: readonly string[], ctx: Context): (path: string) => boolean {
  const tests = globs.map((glob) => {
    const [root, rest] = glob.startsWith("~/")
      ? [homeDirectory(ctx.env) ?? "/", glob.slice(2)]
      : glob.startsWith("/")
        ? ["/", glob.slice(1)]
        : [ctx.projectDir, glob.includes("/") ? glob.replace(/^\.\//, "") : `**/${glob}`];
    const prefix = realPath(root).replaceAll("\\", "/").replace(/\/?$/, "/");
    const matches = picomatch([rest.replace(/\/$/, ""), `${rest.replace(/\/$/, "")}/**`], { dot: true });
    return (path: string): boolean => path.startsWith(prefix) && matches(path.slice(prefix.length));
  });
  return (path: string): boolean => tests.some((test) => test(path));
}
