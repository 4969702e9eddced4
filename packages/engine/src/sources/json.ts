import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describeError } from "@hooks/core/runtime";
import type { Fault, Json, Source } from "../model.ts";

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function asTexts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** The client also takes UTF-16 with a byte-order mark, which Windows PowerShell writes. */
export function readText(file: string): string {
  const bytes = readFileSync(file);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

export function unreadable(source: Source, error: unknown): Fault {
  return { source, path: [], kind: "unreadable", message: describeError(error), voidsFile: true };
}

/** A missing or blank file counts as empty. */
export function readJsonSource(source: Source): { value: Json; faults: Fault[] } {
  try {
    const value: unknown = JSON.parse((existsSync(source.file) && readText(source.file).trim()) || "{}");
    if (!isObject(value)) throw new Error("expected a JSON object");
    return { value, faults: [] };
  } catch (error) {
    // A JSON error quotes the file, which may hold keys.
    return { value: {}, faults: [unreadable(source, error instanceof SyntaxError ? "it is not valid JSON" : error)] };
  }
}

/** For the client's own records, whose damage is no fault in anyone's hooks. */
export function readRecord(file: string): Json {
  return readJsonSource({ kind: "user", file }).value;
}

/** The sorted paths of what a directory holds, if it is one. */
export function childrenOf(directory: string, recursive = false): string[] {
  if (!existsSync(directory) || !statSync(directory).isDirectory()) return [];
  return readdirSync(directory, { recursive, encoding: "utf8" })
    .sort()
    .map((name) => join(directory, name));
}
