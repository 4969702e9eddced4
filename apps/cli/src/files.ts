import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, relative } from "node:path";
import { isWithin } from "@hooks/core";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "./user-error.ts";

/** A path as the user would type it from here. */
export function shown(path: string): string {
  return isWithin(process.cwd(), path) ? relative(process.cwd(), path) || "." : path;
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Undefined for a missing file. A byte-order mark is kept, so that writing the text back changes nothing. */
export function readText(file: string): string | undefined {
  if (!existsSync(file)) {
    if (isLink(file))
      throw new UserError(`${shown(file)} is a link to a file that does not exist. Restore it or remove the link.`);
    return undefined;
  }
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UserError(`${shown(file)} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** Atomic. It writes through a link and keeps the file's mode. */
export function writeText(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text);
}

export function removeIfEmpty(directory: string): void {
  if (existsSync(directory) && !isLink(directory) && readdirSync(directory).length === 0) rmdirSync(directory);
}
