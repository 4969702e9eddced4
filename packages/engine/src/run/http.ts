import { describeError } from "@hooks/core/runtime";
import type { Setup, Source } from "../model.ts";
import { fitsWildcard } from "../select/wildcard.ts";
import { isManaged, mergedList } from "../sources/settings.ts";
import { type Call, type Reply, readLimited } from "./call.ts";

const VARIABLE = /\$\{([A-Z_][A-Z0-9_]*)\}|\$([A-Z_][A-Z0-9_]*)/g;
const FRAMING_HEADER = /^(content-length|transfer-encoding)$/i;

/** A list that only other settings have does not bind managed hooks. */
function allowList(setup: Setup, source: Source, key: string): string[] | undefined {
  if (isManaged({ source }) && !mergedList(setup.settings.filter(isManaged), key)) return undefined;
  return mergedList(setup.settings, key);
}

export function isUrlAllowed(url: string, source: Source, setup: Setup): boolean {
  return allowList(setup, source, "allowedHttpHookUrls")?.some((pattern) => fitsWildcard(pattern, url)) ?? true;
}

/** The variables that a header names. */
export function variablesIn(header: string): string[] {
  return [...header.matchAll(VARIABLE)].map(([, braced, bare]) => braced ?? bare ?? "");
}

function headersFor({ hook, source, setup }: Call<"http">): Headers {
  const permitted = allowList(setup, source, "httpHookAllowedEnvVars");
  const allowed = (hook.allowedEnvVars ?? []).filter((name) => permitted?.includes(name) ?? true);
  const fill = (reference: string): string => {
    const [name = ""] = variablesIn(reference);
    return (allowed.includes(name) && setup.env[name]) || "";
  };
  const headers = new Headers({ "content-type": "application/json" });
  for (const [name, value] of Object.entries(hook.headers ?? {})) {
    if (!FRAMING_HEADER.test(name)) headers.set(name, value.replace(VARIABLE, fill).replace(/[\r\n\0]/g, ""));
  }
  return headers;
}

export async function runHttp(call: Call<"http">): Promise<Reply> {
  const { hook, source, setup, payload, signal } = call;
  if (!isUrlAllowed(hook.url, source, setup)) throw new Error("allowedHttpHookUrls does not cover its URL");
  const request = { method: "POST", headers: headersFor(call), body: JSON.stringify(payload), signal };
  const response = await fetch(hook.url, { ...request, redirect: "manual" }).catch((error: Error): never => {
    throw new Error(`the request failed: ${describeError(error.cause ?? error)}`);
  });
  const stdout = response.body ? await readLimited(response.body) : "";
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return { stdout, stderr: "" };
}
