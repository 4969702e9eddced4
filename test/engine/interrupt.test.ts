import { factsOf } from "@hooks/protocol";
import { expect, test } from "vitest";
import { runSession } from "../support/client/session.ts";
import { Project } from "../support/project.ts";
import { matching, model, NOT_OK, on, sh } from "./differential/hooks.ts";

test("the client matches Interrupt on its source, and runs no model for it", async () => {
  const groups = [
    matching("stop", sh("reason")),
    matching("user", sh("source"), model("prompt", NOT_OK), model("agent", NOT_OK)),
  ];
  const project = Project.create({ ".claude/settings.json": JSON.stringify(on("Interrupt", ...groups)) });
  const untilSeen = () => expect.poll(() => project.has("../ran"), { timeout: 60_000 }).toBe(true);
  const client = {};
  const interrupt = async () => {
    client.send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
    await untilSeen();
  };
  const connect = (given) => {
    Object.assign(client, given);
  };
  const { requests } = await runSession(project, { inputs: [connect, "go", untilSeen], turns: [interrupt] });
  expect([project.read("../ran").trim(), requests.length]).toEqual([factsOf("Interrupt").matcherField, 1]);
});
