import { basename, join, relative, sep } from "node:path";

/** Only tools write to these, so neither git nor the disk needs asking. */
const CACHES =
  /^(node_modules|__pycache__|\.venv|\.(pytest|mypy|ruff)_cache|\.(tox|nox|turbo|next|nuxt|svelte-kit|parcel-cache|gradle|nyc_output)|.+\.egg-info)$/;
/** Usually build output, though some projects keep sources under these names. */
const OUTPUTS = /^(dist|build|out|target|coverage|htmlcov|venv|\.cache|\.output|_build|_site)$/;
const LEFTOVERS =
  /(\.(log|tmp|pyc|pyo|o|class|tsbuildinfo|sw[op]|orig|rej)|~|^\.DS_Store|^\.eslintcache|^\.coverage|^nohup\.out)$/;
const PRECIOUS =
  /^\.env(rc|\..+)?$|\.(env|key|pem|p12|pfx|jks|keystore|sqlite3?|db|tfstate|tfvars)$|^id_(rsa|ecdsa|ed25519)$/;
const TEMPLATES = /\.(example|sample|template|dist)$/;

function firstSegmentMatching(pattern: RegExp, root: string, path: string): string | undefined {
  const segments = relative(root, path).split(sep);
  const index = segments.findIndex((segment) => pattern.test(segment));
  return index < 0 ? undefined : join(root, ...segments.slice(0, index + 1));
}

export function isCache(root: string, path: string): boolean {
  return firstSegmentMatching(CACHES, root, path) !== undefined;
}

/** The directory with a build output's name that `path` is in, or is. */
export function outputDirectoryOf(root: string, path: string): string | undefined {
  return firstSegmentMatching(OUTPUTS, root, path);
}

export function isLeftover(path: string): boolean {
  return LEFTOVERS.test(basename(path));
}

/** Ignored by git on purpose, and not rebuilt by anything: secrets and databases. */
export function isPrecious(path: string): boolean {
  return PRECIOUS.test(basename(path)) && !TEMPLATES.test(path);
}
