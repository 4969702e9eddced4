import { canonicalModel } from "@hooks/protocol/facts";

/** Aliases that stand for no one family, so only the request shows them. */
const SETTINGS = ["default", "best", "opusplan"];

function plain(name: string): string {
  return name.trim().toLowerCase().replace("[1m]", "");
}

/** Gateways write 4.6 for 4-6, and `claude-opus-4-0` is an alias of `claude-opus-4`. */
function claudeModel(name: string): string | undefined {
  return canonicalModel(name.replace(/(?<=\d)\.(?=\d)/g, "-"))?.replace(/-0$/, "");
}

export function isSameModel(one: string, other: string): boolean {
  return (claudeModel(one) ?? plain(one)) === (claudeModel(other) ?? plain(other));
}

/** Whether a name from the options means the model that a switch leads to. A family's name means all its versions. */
export function namesTarget(name: string, target: { to_model: string; requested_model?: string | null }): boolean {
  const wanted = plain(name);
  const model = claudeModel(target.to_model);
  if (isSameModel(wanted, target.to_model)) return true;
  if (model && (model.match(/[a-z]+/g)?.some((word) => word === wanted) || model === claudeModel(`claude-${wanted}`)))
    return true;
  // An alias can be pointed at any model, so it counts only where the id says nothing.
  return (!model || SETTINGS.includes(wanted)) && isSameModel(wanted, target.requested_model ?? "default");
}
