import { bullets, section } from './prompt.ts';
import type { ReviewerDefinition } from './reviewer-definition.ts';

export const QUALITY_CHECKS = `- Bugs: boundaries, empty and missing values, ordering, concurrency, resources left open.
- Security: input that reaches a query, a shell, a path or a page unchecked; secrets in the code.
- Errors that are swallowed, or that reach the caller with their cause lost.
- Upkeep: logic that the repository already has, needless complexity, names that mislead.
- Tests that would still pass if the code were wrong: they assert nothing, check only mocks where the real thing could run, or meet answers that the code hard-codes. If no test exercises the new behaviour for real, that is important.`;

export const qualityReviewer: ReviewerDefinition = {
  duty: `Your question is whether the change is sound. Another reviewer checks it against the task, so leave "criteria" empty. Look for:

${QUALITY_CHECKS}`,
  owesCriteria: false,
  toJudge: ({ checked }) => [section('patterns-worth-a-look', bullets(checked?.questions?.quality ?? []))],
};
