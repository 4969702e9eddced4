import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { runServer } from "verdaccio";
import { onTestFinished } from "vitest";
import { scratchDirectory } from "../support/project.ts";

export interface Registry {
  readonly url: string;
  /** Lines of an .npmrc that send the scopes `@hooks` and `@acme` here. */
  readonly npmrc: string;
  /** The paths that were asked for. */
  readonly requests: string[];
}

/** An empty Verdaccio on loopback, with no uplink, that lasts for the current test. */
export async function startRegistry(): Promise<Registry> {
  const directory = scratchDirectory();
  const server: Server = await runServer({
    self_path: directory,
    storage: join(directory, "storage"),
    auth: { htpasswd: { file: join(directory, "htpasswd") } },
    uplinks: {},
    packages: { "**": { access: "$all", publish: "$all" } },
    web: { enable: false },
    log: { type: "stdout", level: "fatal" },
  } as never);
  const requests: string[] = [];
  server.prependListener("request", ({ url = "" }) => requests.push(decodeURIComponent(url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `//127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const url = `http:${host}`;
  return { url, npmrc: `@hooks:registry=${url}\n@acme:registry=${url}\n${host}:_authToken=dummy\n`, requests };
}
