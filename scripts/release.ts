// Publishes each built package whose version the registry in HOOKS_REGISTRY lacks.
import { execa } from "execa";

const PUBLIC_HOSTS = /(^|\.)(npmjs\.(org|com)|yarnpkg\.com)\.?$/;

function refuse(reason: string): never {
  console.error(`${reason} Nothing was published.`);
  process.exit(1);
}

const registry = process.env.HOOKS_REGISTRY ?? "";
if (!URL.canParse(registry)) refuse("Set HOOKS_REGISTRY to the URL of your own registry.");
if (PUBLIC_HOSTS.test(new URL(registry).hostname)) refuse("The @hooks scope on the public registry is not ours.");

// A scope's registry in an .npmrc would outrank the general one, so both are set.
const where = [`--registry=${registry}`, `--config.@hooks:registry=${registry}`];
const { exitCode = 1 } = await execa(
  "pnpm",
  ["publish", "--recursive", "--no-git-checks", "--access=public", ...where],
  {
    stdio: "inherit",
    reject: false,
  },
);
process.exitCode = exitCode;
