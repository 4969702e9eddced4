const OPERATORS = ["|", ";", "$", "&"];

/** Each group of signs leads to code that other commands never run: git, scripts, changes to files, parsing, lists. */
const SIGNS = [
  ["git "],
  ["npm ", "npx ", "yarn ", "bun ", "node ", "python"],
  ["rm ", "cp ", "mv ", "find ", "xargs ", ">"],
  [...OPERATORS, ">", "<", "\\", "'", "*", "~", "="],
  OPERATORS,
];

function textAfter(key: string, payload: string): string {
  const start = payload.indexOf(key) + key.length;
  return payload.slice(start, payload.indexOf('","', start));
}

/** Calls of one kind share a code cache, which stays small that way. A wrong guess only picks a slower cache. */
export function kindOfCall(event: string | undefined, payload = ""): string {
  const tool = textAfter('"tool_name":"', payload);
  if (tool === "Write" || tool === "Edit") return "edit";
  if (tool !== "Bash" || event !== "PreToolUse") return tool === "Read" ? "read" : "";
  const command = textAfter('"command":"', payload);
  let kind = "";
  for (const signs of SIGNS) {
    let isThere = false;
    for (const sign of signs) isThere ||= command.includes(sign);
    kind += isThere ? "1" : "0";
  }
  return kind;
}
