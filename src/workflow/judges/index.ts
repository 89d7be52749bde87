import type { JudgeName } from '../../model/profiles.ts';
import type { Unit } from '../unit.ts';
import { cross } from './cross.ts';
import { data } from './data.ts';
import type { Judge } from './judge.ts';
import { reviewer } from './reviewer.ts';
import { smoke } from './smoke.ts';
import { proofJudges } from './verifier.ts';

/** The judges that each name in a profile stands for, for this unit. */
export const JUDGES: Record<JudgeName, (unit: Unit) => Judge[]> = {
  spec: () => [reviewer('spec-reviewer')],
  quality: () => [reviewer('quality-reviewer')],
  both: () => [reviewer('spec-reviewer', 'both')],
  verifier: proofJudges,
  overseer: () => [reviewer('overseer')],
  added: ({ run }) => run.input.addedReviewers.map((added) => reviewer('quality-reviewer', { added })),
  cross: ({ run }) => (run.input.crossReviewer ? [cross] : []),
  data: () => [data],
  smoke: () => [smoke],
};
