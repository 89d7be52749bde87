import { bullets, section } from './prompt.ts';
import type { ReviewerDefinition } from './reviewer-definition.ts';

export const preFlight: ReviewerDefinition = {
  duty: `No code has been written for this task yet. Your question is whether it is safe to begin. Leave "criteria" empty, and look at:

- Scope: is it clear what the task covers, and does the code that it builds on exist?
- Active work: would it collide with a task that is under way, or with work that the project's state calls active?
- Data: if it changes stored data, how many rows could that reach, is the change narrow enough, and can it be undone?

A critical or important finding stops the task until a person has dealt with it. Otherwise it proceeds.`,
  owesCriteria: false,
  toJudge: ({ preFlight: found }) => [section('found-by-the-engine', bullets(found?.facts ?? []))],
};
