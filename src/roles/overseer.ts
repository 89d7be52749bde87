import { QUALITY_CHECKS, qualityReviewer } from './quality-reviewer.ts';
import type { ReviewerDefinition } from './reviewer-definition.ts';
import { specReviewer } from './spec-reviewer.ts';

export const overseer: ReviewerDefinition = {
  duty: `You oversee one coder of a team that works to the cohesion contract below. You are this change's only reviewer. Report, and mend nothing.

Gaps: make one criterion of each requirement in the task and of each behaviour in the coder's part of the contract, and cite the line that meets it. The engine has seen each named test pass; you judge whether it asserts what the contract says, through the surface that it names.

Contract violations: a shared type or signature that differs, a name against the conventions, a broken invariant, a decision in the references that is ignored, or work that is out of scope. Each is at least "important".

Bugs:

${QUALITY_CHECKS}`,
  owesCriteria: false,
  toJudge: (input) => [...specReviewer.toJudge(input), ...qualityReviewer.toJudge(input)],
};
