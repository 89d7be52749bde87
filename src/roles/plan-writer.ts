import * as z from 'zod';
import type { Assumption, Claim, DraftedPlan } from '../model/drafting.ts';
import type { Answer } from '../model/work.ts';
import {
  answersSection,
  type Background,
  backgroundFor,
  bullets,
  heading,
  lastReport,
  paragraphs,
  type Prompt,
  section,
} from './prompt.ts';
import { ABORT_RULE, abort, claim, format, type ReportFormat, taskId, text } from './reports.ts';

const task = z.object({
  id: taskId,
  title: text.max(120),
  description: text,
  files: z.array(z.object({ path: text, action: z.enum(['create', 'modify', 'delete', 'test', 'read']) })).min(1),
  dependsOn: z.array(taskId).default([]),
  behaviours: z.array(text).min(1),
});

export const DRAFT_REPORT: ReportFormat<DraftedPlan> = format(
  z.object({
    title: text.max(120),
    approach: text,
    tasks: z.array(task).min(1),
    assumptions: z.array(claim.extend({ id: text.regex(/^[\w.-]{1,20}$/), tasks: z.array(taskId) })).default([]),
    tradeOffs: z.array(text),
    risks: z.array(text),
    abort: abort.optional(),
  }),
);

const RULES = `You are planning the goal below. The folder you are in holds the code. Read what you need and change nothing: the engine writes the plan's file from your report, and if you leave any file behind, the report is thrown away.

Each task goes to a fresh writer who sees only that task and your approach. The writer starts with failing tests, and the task lands as one commit with the suite passing. So:
- Make each task a small, whole change with its own tests, and plan no more than the goal needs. No task only writes tests, verifies, commits or deploys.
- Tasks that need nothing of each other are written at once. Give every real dependency and no other, and keep independent tasks in different files.
- Name the functions and types that tasks share, with their signatures, in "approach".
- A behaviour is one sentence that a test can check, with real inputs and results.

End with one JSON object, your report:
{"title", "approach",
 "tasks": [{"id": "1", "title", "description", "files": [{"path", "action": "create" | "modify" | "delete" | "test" | "read"}], "dependsOn": ["id"], "behaviours": ["…"]}],
 "assumptions": [{"id": "A1", "text", "plane": "A" | "B" | "C", "evidence", "tasks": ["id"]}],
 "tradeOffs": ["…"], "risks": ["…"]}

- Number the tasks 1, 2, 3 in order. A task depends only on earlier ones. Paths are exact, from the repository's root.
- "assumptions" holds each one that you are given, under its id, and any of your own, each as a statement and with the tasks that rest on it (none, if the plan does not need it). Look for proof first. Plane A: proved by the code, with path:line as the evidence. B: proved by one of the facts below, with its address. C: unproved, with the risk as the evidence. The tasks that rest on a plane C assumption wait for the user.
${ABORT_RULE}`;

export interface PlanningFacts {
  background: Background;
  goal: string;
  handOff: string;
  facts: Claim[];
  assumptions: Assumption[];
  /** What the user said about `earlier`. */
  answers: Answer[];
  earlier: DraftedPlan | undefined;
}

export function planWriterPrompt({
  background,
  goal,
  handOff,
  facts,
  assumptions,
  answers,
  earlier,
}: PlanningFacts): Prompt {
  return {
    brief: paragraphs(
      RULES,
      backgroundFor('planner', background),
      section('goal', goal),
      section('facts', bullets(facts.map(({ text: fact, plane, evidence }) => `${fact} (${plane}: ${evidence})`))),
      handOff,
    ),
    instruction: paragraphs(
      heading('planner', 'plan', undefined),
      section('assumptions', bullets(assumptions.map((each) => `${each.id}: ${each.text} (risk: ${each.evidence})`))),
      lastReport(earlier),
      answersSection(answers),
      earlier
        ? 'Send the whole plan again, changed to follow the answers. What the user has answered is no longer an assumption.'
        : 'Write the plan now.',
    ),
  };
}
