import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";

test("the built types narrow by matcher, and refuse verdicts that an event cannot carry", async () => {
  const { stdout, exitCode } = await execa("tsc", ["-p", join(import.meta.dirname, "types")], {
    preferLocal: true,
    reject: false,
  });
  expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 0 });
});
