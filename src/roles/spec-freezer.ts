import { z } from 'zod';
import type { Task } from '../model/plan.ts';
import type { Answer } from '../model/work.ts';
import {
  answersSection,
  type Background,
  backgroundFor,
  heading,
  paragraphs,
  type Prompt,
  taskSection,
} from './prompt.ts';
import { abort, format, type ReportFormat, text } from './reports.ts';

export interface SpecReport {
  criteria: { text: string }[];
  constraints: string[];
  nonGoals: string[];
}

export const SPEC_REPORT: ReportFormat<SpecReport> = format(
  z.object({
    criteria: z.array(z.object({ text })).default([]),
    constraints: z.array(text).default([]),
    nonGoals: z.array(text).default([]),
    abort: abort.optional(),
  }),
);

const RULES = `You are writing the spec of one task, before anyone builds it. The folder you are in holds the code as it is now. Read what you need and change nothing: if you leave any file behind, your report is thrown away. The engine writes spec.md from your report and freezes it. One agent will build to it and another, who never hears from the first, will judge the code by it.

- "criteria": each thing that must be true when the task is done, as one statement that can be shown true or false from the code or by running it. Cover all that the task asks for, its edge cases included, and add no wish of your own. Say what holds, not how to build it. Do not number them. Steps that say to commit, push or watch a test fail are the engine's, and are not criteria.
- "constraints": what the work must keep to, from the task and from those parts of the repository's guidance that bear on it. Where you chose between harmless readings of the task, give your choice here.
- "nonGoals": nearby work that a builder might be tempted into, and that the task does not ask for.
- If the task can be read in ways that lead to different behaviour, do not guess. Add "abort": {"cause": "missing_input" | "outside_role" | "guardrail" | "low_confidence", "detail"}, with your question for the user as the detail.

End with one JSON object, your report:
{"criteria": [{"text"}], "constraints": ["…"], "nonGoals": ["…"]}`;

export const specFreezerPrompt = (background: Background, task: Task, answers: Answer[], handOff: string): Prompt => ({
  brief: paragraphs(
    RULES,
    backgroundFor('spec-freezer', background),
    taskSection(task),
    handOff,
    answersSection(answers),
  ),
  instruction: paragraphs(heading('spec-freezer', 'spec', task), 'Write the spec now.'),
});
