import { bullets, section } from './prompt.ts';
import type { ReviewerDefinition } from './reviewer-definition.ts';

export const SPEC_CHECKS = `1. Make one criterion of each requirement in the task, and cite the line that meets it. Trust the code, not its names or comments. Steps that say to commit, push or watch a test fail are the engine's, and are not requirements. Where a requirement is that a check passes, go by the engine's checks and cite the test or script.
2. Follow the code through: does it do what the task says for all the inputs that the task covers, or only for those in the tests?
3. Report as a finding whatever the task did not ask for and does not need. An answer from the user counts as part of the task.`;

export const specReviewer: ReviewerDefinition = {
  duty: `Your question is whether the change is what the task asks for. Others judge its quality.

${SPEC_CHECKS}`,
  owesCriteria: true,
  toJudge: ({ red, checked }) => [
    red?.noTest !== undefined &&
      'The writer wrote no failing test, for the reason below. Add a criterion for it: PASS only if no test could have failed before this change and passed after it.',
    section('reason-for-no-test', red?.noTest),
    section('for-you-to-settle', bullets(checked?.questions?.spec ?? [])),
  ],
};
