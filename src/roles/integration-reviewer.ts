import { bullets, section } from './prompt.ts';
import type { ReviewerDefinition } from './reviewer-definition.ts';

export const integrationReviewer: ReviewerDefinition = {
  duty: `Each task on this branch was written and reviewed alone. Your question is whether they work as one. Leave "criteria" empty, and look for what no single review could see:

- A caller and a callee from different tasks that disagree on types, units, errors or order.
- Parts that were built and never wired in, and stubs that were never filled.
- The same logic written twice, or one thing under two names.
- Docs or configuration that a later task made untrue.

Tasks that are not listed are not on this branch, and their absence is no finding.`,
  owesCriteria: false,
  toJudge: ({ branch }) => [
    Boolean(branch?.findings.length) &&
      'Task reviewers left these open. Report, with your own evidence, any that matters for the branch as a whole.',
    section(
      'open-findings',
      bullets(
        (branch?.findings ?? []).map(
          ({ task, severity, message, evidence }) => `Task ${task}, ${severity}: ${message} (${evidence})`,
        ),
      ),
    ),
  ],
};
