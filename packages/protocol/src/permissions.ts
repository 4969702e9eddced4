import * as z from "zod/mini";

export const permissionModes = ["default", "acceptEdits", "bypassPermissions", "plan", "dontAsk", "auto"] as const;

function buildPermissionUpdate() {
  const destination = z.enum(["userSettings", "projectSettings", "localSettings", "session", "cliArg"]);
  return z.union([
    z.strictObject({
      type: z.enum(["addRules", "replaceRules", "removeRules"]),
      rules: z.array(z.strictObject({ toolName: z.string(), ruleContent: z.optional(z.string()) })),
      behavior: z.enum(["allow", "deny", "ask"]),
      destination,
    }),
    z.strictObject({ type: z.literal("setMode"), mode: z.enum(permissionModes), destination }),
    z.strictObject({
      type: z.enum(["addDirectories", "removeDirectories"]),
      directories: z.array(z.string()),
      destination,
    }),
  ]);
}

export const permissionUpdateSchema = z.lazy(buildPermissionUpdate);

export type PermissionUpdate = z.output<typeof permissionUpdateSchema>;
