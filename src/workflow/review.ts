import { INTEGRATION } from '../model/plan.ts';
import type { ReviewerRole } from '../model/roles.ts';
import type { ReviewResult } from '../model/steps.ts';
import { reviewGate, reviewOutcome } from './review-outcome.ts';
import type { Ending, Unit } from './unit.ts';

/** The review stage: every reviewer judges one commit, and their problems go back as one list. */
export async function review(unit: Unit): Promise<Ending | undefined> {
  const { board, profile, planning } = unit.run;
  // The first task was written before the planner spoke. Its reviewers hold it to any answer that came of that.
  const heard = new Set(unit.work.answers.map(({ question }) => question));
  const news = (await planning.clear(unit)).filter(({ question }) => !heard.has(question));
  if (news.length > 0) unit.save({ answers: [...unit.work.answers, ...news] });
  board.setGreen(unit.id, unit.work.change);
  const groups = profile.reviews.map((roles, index): ReviewerRole[] =>
    unit.id === INTEGRATION && index === 0 ? [...roles, 'integration-reviewer'] : roles,
  );
  for (const roles of groups) {
    const due = roles.filter((role) => unit.work.looks[role]?.turns !== unit.work.turns);
    const results = await Promise.all(due.map((role) => look(unit, role)));
    for (const result of results) if ('failed' in result) return { state: 'failed', reason: result.failed };
    const aborted = results.flatMap((result) => ('aborted' in result ? [result.aborted] : []));
    if (aborted.length > 0) {
      unit.save({ question: aborted.join('\n') });
      return undefined;
    }
    const problems = roles.flatMap((role) => unit.work.looks[role]!.problems);
    if (problems.length > 0) return unit.sendBack('fix', problems);
  }
  unit.save({ stage: 'merge' });
  return undefined;
}

async function look(unit: Unit, role: ReviewerRole): Promise<ReviewResult> {
  const task = unit.id;
  const { change, red, checked, answers, purpose, turns, looks } = unit.work;
  const earlier = looks[role];
  const input = { task, role, change, earlier, red, checked, answers, purpose };
  const result = await unit.steps.start('review', unit.key(role), input);
  if (!('report' in result)) {
    unit.record({ gates: [noVerdict(role, result)] });
    return result;
  }
  const again = earlier && { earlier, touched: result.touched };
  const { problems, open, events } = reviewOutcome({ task, role, commit: change.head, report: result.report, again });
  for (const event of events) unit.steps.emit(event);
  unit.run.board.addFindings(open);
  unit.save({ looks: { ...unit.work.looks, [role]: { change, turns, problems } } });
  return result;
}

export const noVerdict = (
  role: ReviewerRole,
  result: { failed: string } | { aborted: string },
): { name: string; result: 'inconclusive'; detail: string } => ({
  name: reviewGate(role),
  result: 'inconclusive',
  detail: 'failed' in result ? result.failed : result.aborted,
});
