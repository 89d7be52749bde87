import type { GateResult } from '../../model/gates.ts';
import type { ReviewerRole } from '../../model/roles.ts';
import type { ReviewInput } from '../../model/steps.ts';
import { type Review, reviewGates, reviewOutcome } from '../review-outcome.ts';
import type { Unit } from '../unit.ts';
import type { Judge } from './judge.ts';

export function reviewer(role: ReviewerRole, lens?: ReviewInput['lens']): Judge {
  // A look is saved under this name, and after a change of profile a spec review must not pass for both.
  const name = typeof lens === 'object' ? `${lens.added}-reviewer` : lens ? 'spec+quality-reviewer' : role;
  return {
    name,
    async judge(unit) {
      const input = { ...reviewInput(unit, role, name), lens };
      const result = await unit.steps.start('review', unit.key(name), input);
      if (!('report' in result)) {
        unit.record({ gates: noVerdict(input, result) });
        return result;
      }
      const { earlier, change } = input;
      const again = earlier && { earlier, touched: result.touched };
      const { strictness } = unit.run.input;
      const review = { task: unit.id, role, lens, commit: change.head, report: result.report, again, strictness };
      const { problems, open, events } = reviewOutcome(review);
      for (const event of events) unit.steps.emit(event);
      unit.run.board.addFindings(open);
      return { problems };
    },
  };
}

export function reviewInput(unit: Unit, role: ReviewerRole, name: string = role): ReviewInput {
  const { change, red, checked, answers, purpose, looks } = unit.work;
  return { task: unit.id, role, change, earlier: looks[name], red, checked, answers, purpose };
}

export const noVerdict = (
  review: Pick<Review, 'role' | 'lens'>,
  result: { failed: string } | { aborted: string },
): GateResult[] =>
  reviewGates(review).map((name) => ({
    name,
    result: 'inconclusive',
    detail: 'failed' in result ? result.failed : result.aborted,
  }));
