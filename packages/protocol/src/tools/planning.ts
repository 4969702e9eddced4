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
import { permissionModes } from "../permissions.ts";

const status = oneOf("pending", "in_progress", "completed");
const todos = z.array(open({ content: text, status, activeForm: text }));
const task = { id: text, subject: text, status, blockedBy: texts };
const cron = { id: text, humanSchedule: text, recurring: maybeFlag, durable: maybeFlag, nextFireAt: maybeNumber };

/** Tools that plan, delegate and schedule work. */
export const planningTools = {
  Agent: {
    input: open({
      description: text,
      prompt: text,
      subagent_type: maybeText,
      model: z.optional(oneOf("sonnet", "opus", "haiku", "fable")),
      effort: z.optional(oneOf("low", "medium", "high", "xhigh", "max")),
      run_in_background: maybeFlag,
      name: maybeText,
      team_name: maybeText,
      mode: z.optional(oneOf(...permissionModes)),
      isolation: z.optional(oneOf("worktree", "remote")),
    }),
    response: open({
      status: oneOf("completed", "async_launched", "remote_launched", "teammate_spawned"),
      prompt: text,
      agentId: maybeText,
      agentType: maybeText,
      content: z.optional(z.array(open({ type: text, text }))),
      resolvedModel: maybeText,
      modelsUsed: maybeTexts,
      totalTokens: maybeNumber,
      totalDurationMs: maybeNumber,
      totalToolUseCount: maybeNumber,
      usage: maybeRecord,
      outputFile: maybeText,
    }),
  },
  Skill: { input: open({ skill: text, args: maybeText }), response: open({ success: flag, commandName: text }) },
  Workflow: {
    input: open({
      script: maybeText,
      name: maybeText,
      description: maybeText,
      title: maybeText,
      args: maybeRecord,
      scriptPath: maybeText,
      resumeFromRunId: maybeText,
    }),
    response: open({ status: oneOf("async_launched", "remote_launched"), taskId: text, runId: maybeText }),
  },
  EnterPlanMode: { input: open({}), response: open({ message: text }) },
  ExitPlanMode: {
    input: open({
      plan: maybeText,
      planFilePath: maybeText,
      allowedPrompts: z.optional(z.array(open({ tool: text, prompt: text }))),
    }),
    response: open({ plan: z.nullable(text), isAgent: flag, filePath: maybeText }),
  },
  TodoWrite: { input: open({ todos }), response: open({ oldTodos: todos, newTodos: todos }) },
  TaskCreate: {
    input: open({ subject: text, description: text, activeForm: maybeText, metadata: maybeRecord }),
    response: open({ task: open({ id: text, subject: text, description: maybeText }) }),
  },
  TaskGet: {
    input: open({ taskId: text }),
    response: open({ task: z.nullable(open({ ...task, description: text, blocks: texts })) }),
  },
  TaskList: { input: open({}), response: open({ tasks: z.array(open({ ...task, owner: maybeText })) }) },
  TaskUpdate: {
    input: open({
      taskId: text,
      subject: maybeText,
      description: maybeText,
      activeForm: maybeText,
      status: z.optional(oneOf("pending", "in_progress", "completed", "deleted")),
      addBlocks: maybeTexts,
      addBlockedBy: maybeTexts,
      owner: maybeText,
      metadata: maybeRecord,
    }),
    response: open({
      success: flag,
      taskId: text,
      updatedFields: texts,
      error: maybeText,
      statusChange: z.optional(open({ from: text, to: text })),
    }),
  },
  TaskStop: {
    input: open({ task_id: maybeText, shell_id: maybeText }),
    response: open({ message: text, task_id: text, task_type: text, command: maybeText }),
  },
  CronCreate: {
    input: open({ cron: text, prompt: text, recurring: maybeFlag, durable: maybeFlag }),
    response: open(cron),
  },
  CronDelete: { input: open({ id: text }), response: open({ id: text }) },
  CronList: { input: open({}), response: open({ jobs: z.array(open({ ...cron, cron: text, prompt: text })) }) },
  ScheduleWakeup: {
    input: open({ delaySeconds: maybeNumber, reason: maybeText, prompt: maybeText, stop: maybeFlag, noop: maybeFlag }),
    response: open({ scheduledFor: number, clampedDelaySeconds: number, wasClamped: flag }),
  },
};
