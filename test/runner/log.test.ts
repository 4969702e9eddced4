import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { logDirectory, readLog, record } from "@hooks/log";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REPOSITORY, writeFiles } from "../support/environment.ts";
import { bashCall, captured } from "../support/payloads.ts";
import { Project, scratchDirectory } from "../support/project.ts";

const PROBE = `core.defineHandler({ name: "probe", guard: true, on: { PreToolUse: { run({ tool_input: { command } }) {
  if (command === "crash") throw new Error("out of luck");
  return command === "ls" ? core.context("hello") : command === "pwd" ? undefined : core.deny("Not in this project.");
} } } })()`;

async function probed() {
  const project = Project.create();
  await project.useHandlers(PROBE);
  return project;
}

test("decisions and failures are recorded privately, and a pass is not", async () => {
  const project = await probed();
  const directory = logDirectory(project.env);
  for (const command of ["pwd", "ls"]) await project.fire(bashCall(command));
  expect(existsSync(directory)).toBe(false);

  for (const command of ["rm -r build", "crash"]) await project.fire(bashCall(command));
  await project.runRunner("{", "PreToolUse");
  const log = async (...args) => JSON.parse((await project.mustRun("log", "--json", ...args)).stdout).entries;
  expect(await log()).toMatchObject([
    {
      format: 1,
      handler: "probe",
      decision: "deny",
      reason: "Not in this project.",
      tool: "Bash",
      subject: "rm -r build",
    },
    { decision: "ask", failure: "out of luck" },
    { decision: "ask", failure: expect.stringContaining("not valid JSON"), event: "PreToolUse" },
  ]);
  expect([directory, join(directory, "1.jsonl")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  const filters = [
    ["--decision", "failure"],
    ["-n", "1"],
    ["--handler", "other"],
    ["-C", "../../tmp"],
    ["-C", "../../tmp", "--all"],
  ];
  expect(await Promise.all(filters.map(async (args) => (await log(...args)).length))).toEqual([2, 1, 0, 0, 3]);
});

test("a log that cannot be written changes no verdict", async () => {
  const project = await probed();
  const expected = await project.fire(bashCall("rm a"));
  execFileSync("mkfifo", [join(logDirectory(project.env), "2.jsonl")]);
  expect(await project.fire(bashCall("rm a"))).toEqual(expected);
  project.env.XDG_STATE_HOME = project.path(".claude/settings.json");
  expect(await project.fire(bashCall("rm a"))).toEqual(expected);
});

test("parallel writers lose nothing while the log moves to a new file", async () => {
  const project = Project.create();
  const script = `import { record } from "@hooks/log";
    for (let index = 0; index < 800; index++)
      record([{ handler: process.argv[1] + index, reason: "no ".repeat(150) }], {}, process.env);`;
  const inTests = Object.assign(Object.create(project), { directory: join(REPOSITORY, "test") });
  await Promise.all(
    ["a", "b", "c", "d"].map((name) => inTests.run(process.execPath, ["--input-type=module", "-e", script, name])),
  );
  const { entries, unreadable } = readLog(project.env);
  expect([new Set(entries.map(({ handler }) => handler)).size, unreadable]).toEqual([3200, 0]);
  expect(readdirSync(logDirectory(project.env))).toEqual(["1.jsonl", "2.jsonl"]);
});

test("the oldest entries make way, and damaged lines hide no others", () => {
  const env = { HOME: scratchDirectory() };
  const directory = logDirectory(env);
  writeFiles(directory, Object.fromEntries([7, 8, 9, 10].map((number) => [`${number}.jsonl`, "\n".repeat(2 ** 20)])));
  record([{ handler: "first" }], {}, env);
  appendFileSync(join(directory, "11.jsonl"), '{"format":2,"time":"later","handler":"new"}\n{"format":1,"ti');
  record([{ handler: "second" }], {}, env);
  expect(readdirSync(directory).sort()).toEqual(["10.jsonl", "11.jsonl", "8.jsonl", "9.jsonl"]);
  expect(readLog(env)).toMatchObject({ entries: [{ handler: "first" }, { handler: "second" }], unreadable: 2 });
});

describe("what the log leaves out", () => {
  function logged(payload, reason, env = {}, HOME = scratchDirectory()) {
    mkdirSync(join(HOME, "src"), { recursive: true });
    record(
      [{ handler: "probe", decision: "deny", reason, failure: reason }],
      { ...payload, cwd: HOME },
      { ...env, HOME },
    );
    return JSON.parse(
      readFileSync(join(logDirectory({ HOME }), "1.jsonl"), "utf8")
        .trim()
        .split("\n")
        .at(-1),
    );
  }
  const commands = [
    (secret) => `curl -u me:${secret} https://example.com`,
    (secret) => `curl -H "Authorization: ${secret}" x`,
    (secret) => `mysql -p${secret} && rm -rf src`,
    (secret) => `sudo login --password ${secret}`,
    (secret) => `A=${secret} make`,
    (secret) => `echo ${secret} > .env`,
    (secret) => `cat > a <<EOF\n${secret}\nEOF`,
    (secret) => `cat > a <<EOF\nfirst line\nuse ${secret} here\nEOF`,
    (secret) => `cat <<< ${secret}`,
    (secret) => `git push https://me:${secret}@example.com/a.git`,
    (secret) => `git commit -m '${secret}'`,
    (secret) => `rm -rf $(login ${secret})`,
    (secret) => `true\nlogin ${secret}`,
  ];

  test("a secret anywhere in a command, even when the reason quotes all of it", () => {
    const home = scratchDirectory();
    const secrets = fc.stringMatching(/^[a-zA-Z0-9]{5,30}$/).map((text) => `zq${text}`);
    const property = fc.property(fc.constantFrom(...commands), secrets, (make, secret) => {
      const command = make(secret);
      const entry = logged(bashCall(command), `\`${command.replaceAll("\n", " ")}\` is refused`, {}, home);
      expect(JSON.stringify(entry)).not.toContain(secret);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test.each([
    ["rm -rf src ~/data/* $OUT/", "rm -rf src ~/data/* $OUT/"],
    ["cd src && git push --force origin main", "cd src && git push --force origin main"],
    ["sudo npm install -g left-pad", "sudo npm install -g left-pad"],
    ["cd src\nrm -rf src 2>&1", "cd src ; rm -rf src 2>&1"],
    ["KEY=abc grep -r word src | head", "KEY=… grep -r … src | head"],
  ])("%s keeps its outline", (command, subject) => {
    const reason = "rm-guard: src/ holds 2 untracked files (a.ts, b.ts). Nothing could bring that back.";
    expect(logged(bashCall(command), reason)).toMatchObject({ subject, reason });
  });

  const write = (content) => ({ ...captured("PreToolUse.Write"), tool_input: { file_path: "/a/b.txt", content } });
  const prompt = (text) => ({ ...captured("UserPromptSubmit"), prompt: text });

  test.each([
    [
      write("x\nthe merger closes on Friday\ny"),
      "Line 2 says the merger closes on Friday, sadly",
      "Line 2 says …, sadly",
    ],
    [write("pin = 4821;"), "4821 is a PIN", "… is a PIN"],
    [prompt("fire Bob"), "Refused: fire Bob", "Refused: …"],
    [prompt("tell me about Orion please"), 'The word "Orion" is restricted', 'The word "…" is restricted'],
    [captured("Stop"), "2 tests fail:\nexpected the file's content", "2 tests fail: …"],
    [captured("Stop"), "found password=abc and postgres://u:p@db", "found password=… and postgres://…@db"],
    [captured("Stop"), `found ghp_${"x".repeat(30)}`, "found …"],
    [captured("Stop"), "the server refused opensesame", "the server refused …"],
  ])("quotations and credentials: %#", (payload, said, reason) => {
    expect(logged(payload, said, { MY_TOKEN: "opensesame" })).toMatchObject({ reason, failure: reason });
  });
});
