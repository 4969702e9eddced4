// Importing this adds the matchers to `expect`.
import { expect, onTestFinished } from "vitest";
import { type HookMatchers, matchers } from "./matchers.ts";
import { createProject, type ScratchProject } from "./project.ts";
import { type Files, makeTemporaryDirectory, removeDirectory } from "./scratch.ts";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: a merged declaration has to repeat vitest's own parameter
  interface Matchers<T = any> extends HookMatchers<T> {}
}

expect.extend(matchers);

export * from "./index.ts";

/** A directory that is removed when the current test ends. */
export function scratchDirectory(): string {
  const directory = makeTemporaryDirectory();
  onTestFinished(() => removeDirectory(directory));
  return directory;
}

/** A git repository with these files committed, which is removed when the current test ends. */
export function scratchProject(files: Files = {}): ScratchProject {
  const project = createProject(files);
  onTestFinished(project.remove);
  return project;
}
