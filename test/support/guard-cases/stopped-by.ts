import gitGuard from "@hooks/git-guard";
import rmGuard from "@hooks/rm-guard";
import secretGuard from "@hooks/secret-guard";
import { bash, type ScratchProject } from "@hooks/testing";

/** Which of the three guards stop a command, joined by spaces. Nothing runs it. A guard that breaks throws. */
export async function stoppedBy(project: ScratchProject, command: string): Promise<string> {
  const { outcomes, failures } = await project.dispatch(
    { handlers: [rmGuard(), gitGuard(), secretGuard()] },
    bash(command),
  );
  if (failures.length > 0) throw new Error(JSON.stringify(failures));
  return outcomes.flatMap(({ handler, verdicts }) => (verdicts.length > 0 ? [handler] : [])).join(" ");
}
