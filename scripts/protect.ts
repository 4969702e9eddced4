// Runs `hooks init` in the directory given, and links the `hooks` command, which the guards' messages name.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { execa } from "execa";

const REPOSITORY = join(import.meta.dirname, "..");
const COMMAND_PACKAGE = join(REPOSITORY, "standalone/command");

async function succeeds(program: string, ...args: string[]): Promise<boolean> {
  return !(await execa(program, args, { reject: false })).failed;
}

/** Returns what to tell the user. npm never replaces another package's command. */
async function linkCommand(): Promise<string> {
  const { stdout: npmPrefix } = await execa("npm", ["prefix", "--global"]);
  // Only root can write to the prefix of a system's own Node.
  for (const prefix of [npmPrefix, join(homedir(), ".local")]) {
    const where = ["--global", "--prefix", prefix];
    if (!(await succeeds("npm", "install", ...where, "--install-links=false", COMMAND_PACKAGE))) continue;
    const directory = process.platform === "win32" ? prefix : join(prefix, "bin");
    const isOnPath = process.env.PATH?.split(delimiter).includes(directory);
    const linked = `The \`hooks\` command in ${directory} now links to this clone.`;
    return isOnPath ? linked : `${linked} Add that directory to your PATH.`;
  }
  return `npm could not link the \`hooks\` command. \`npm link\` in ${COMMAND_PACKAGE} says why.`;
}

const [directory, ...options] = process.argv.slice(2);
if (directory === undefined || directory.startsWith("-")) {
  console.error("Name the repository to protect, as in `npm run protect -- ~/code/my-app`.");
  process.exit(1);
}
const init = [join(REPOSITORY, "standalone/dist/bin.js"), "init", "--cwd", directory, ...options];
// npm runs a script at the root, wherever the path was typed.
const { failed } = await execa(process.execPath, init, { cwd: process.env.INIT_CWD, stdio: "inherit", reject: false });
if (failed) process.exit(1);
console.log(`\n${await linkCommand()}`);
