import * as z from "zod/mini";
import {
  flag,
  maybeFlag,
  maybeNumber,
  maybeRecord,
  maybeText,
  maybeTexts,
  number,
  oneOf,
  open,
  text,
  texts,
} from "../lenient.ts";

const hunks = z.array(open({ oldStart: number, oldLines: number, newStart: number, newLines: number, lines: texts }));
const written = {
  filePath: text,
  originalFile: z.nullable(text),
  structuredPatch: hunks,
  userModified: maybeFlag,
  gitDiff: maybeRecord,
  staged: maybeFlag,
};
const searched = { numFiles: number, filenames: texts, timedOut: maybeFlag, stoppedByMessage: maybeFlag };
const cellType = oneOf("code", "markdown");
const grepMode = z.optional(oneOf("content", "files_with_matches", "count"));

const shell = {
  input: open({
    command: text,
    timeout: maybeNumber,
    description: maybeText,
    run_in_background: maybeFlag,
    dangerouslyDisableSandbox: maybeFlag,
    allowed_domains: maybeTexts,
  }),
  response: open({
    stdout: text,
    stderr: text,
    interrupted: flag,
    isImage: maybeFlag,
    noOutputExpected: maybeFlag,
    returnCodeInterpretation: maybeText,
    backgroundTaskId: maybeText,
    timedOutAfterMs: maybeNumber,
    persistedOutputPath: maybeText,
    persistedOutputSize: maybeNumber,
    gitOperation: maybeRecord,
    bashEditDiff: z.optional(
      open({
        changedFiles: maybeTexts,
        files: z.optional(z.array(open({ filePath: text, hunks, created: maybeFlag, deleted: maybeFlag }))),
        moreFiles: maybeNumber,
        unavailable: maybeFlag,
        skipped: maybeFlag,
        shared: maybeFlag,
      }),
    ),
  }),
};

/** Tools that run commands or touch files. */
export const workspaceTools = {
  Bash: shell,
  PowerShell: shell,
  Monitor: {
    input: open({
      description: text,
      timeout_ms: number,
      command: maybeText,
      allowed_domains: maybeTexts,
      ws: z.optional(open({ url: text, protocols: maybeTexts })),
    }),
    response: open({ taskId: text, timeoutMs: number, persistent: maybeFlag }),
  },
  Read: {
    input: open({ file_path: text, offset: maybeNumber, limit: maybeNumber, pages: maybeText, allow_large: maybeFlag }),
    response: open({
      type: oneOf("text", "image", "notebook", "pdf", "parts"),
      file: open({
        filePath: maybeText,
        content: maybeText,
        numLines: maybeNumber,
        startLine: maybeNumber,
        totalLines: maybeNumber,
        base64: maybeText,
      }),
    }),
  },
  Write: {
    input: open({ file_path: text, content: text }),
    response: open({ ...written, type: oneOf("create", "update"), content: text }),
  },
  Edit: {
    input: open({ file_path: text, old_string: text, new_string: text, replace_all: maybeFlag }),
    response: open({ ...written, oldString: text, newString: text, replaceAll: flag }),
  },
  NotebookEdit: {
    input: open({
      notebook_path: text,
      cell_id: maybeText,
      new_source: text,
      cell_type: z.optional(cellType),
      edit_mode: z.optional(oneOf("replace", "insert", "delete")),
    }),
    response: open({
      notebook_path: text,
      cell_id: maybeText,
      cell_type: cellType,
      new_source: text,
      old_source: maybeText,
      language: text,
      edit_mode: text,
      error: maybeText,
      original_file: text,
      updated_file: text,
    }),
  },
  Glob: {
    input: open({ pattern: text, path: maybeText }),
    response: open({ ...searched, durationMs: number, truncated: flag, totalMatches: maybeNumber }),
  },
  Grep: {
    input: open({
      pattern: text,
      path: maybeText,
      glob: maybeText,
      type: maybeText,
      output_mode: grepMode,
      "-A": maybeNumber,
      "-B": maybeNumber,
      "-C": maybeNumber,
      context: maybeNumber,
      "-n": maybeFlag,
      "-i": maybeFlag,
      "-o": maybeFlag,
      head_limit: maybeNumber,
      offset: maybeNumber,
      multiline: maybeFlag,
    }),
    response: open({ ...searched, mode: grepMode, content: maybeText, numLines: maybeNumber, numMatches: maybeNumber }),
  },
  EnterWorktree: {
    input: open({ name: maybeText, path: maybeText }),
    response: open({ worktreePath: text, worktreeBranch: maybeText, message: text }),
  },
  ExitWorktree: {
    input: open({ action: oneOf("keep", "remove"), discard_changes: maybeFlag }),
    response: open({
      action: oneOf("keep", "remove"),
      originalCwd: text,
      worktreePath: text,
      discardedFiles: maybeNumber,
      discardedCommits: maybeNumber,
      message: text,
    }),
  },
};
