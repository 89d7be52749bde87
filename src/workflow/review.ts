import { INTEGRATION } from '../model/plan.ts';
import { JUDGES } from './judges/index.ts';
import type { Judge, Verdict } from './judges/judge.ts';
import { reviewer } from './judges/reviewer.ts';
import type { Ending, Unit } from './unit.ts';

/** The review stage: the judges of a group look at one commit, and their problems go back as one list. */
export async function review(unit: Unit): Promise<Ending | undefined> {
  const { board, profile, planning } = unit.run;
  // The first task was written before the planner spoke. Its reviewers hold it to any answer that came of that.
  await planning.tell(unit);
  await unit.takeTurnAlone();
  board.setGreen(unit.id, unit.work.change);

  for (const [index, names] of profile.judges.entries()) {
    const judges = names.flatMap((name) => JUDGES[name](unit));
    if (unit.id === INTEGRATION && index === 0) judges.push(reviewer('integration-reviewer'));
    const verdicts = await Promise.all(judges.map((judge) => look(unit, judge)));
    for (const verdict of verdicts) if ('failed' in verdict) return { state: 'failed', reason: verdict.failed };
    const aborted = verdicts.flatMap((verdict) => ('aborted' in verdict ? [verdict.aborted] : []));
    if (aborted.length > 0) {
      unit.save({ question: aborted.join('\n') });
      return undefined;
    }
    const judged = verdicts.filter((verdict) => 'problems' in verdict);
    const problems = judged.flatMap((verdict) => verdict.problems);
    if (problems.length === 0) continue;
    unit.run.earlyStarts.reviewed(true);
    return unit.sendBack('fix', problems, judged.find(({ merged }) => merged)?.merged);
  }
  unit.run.earlyStarts.reviewed(false);
  unit.save({ stage: 'merge' });
  return undefined;
}

/** A look at the work as it stands is not taken twice. */
export async function look(unit: Unit, { name, judge }: Judge): Promise<Verdict> {
  const { change, turns, looks } = unit.work;
  if (looks[name]?.turns === turns) return { problems: looks[name].problems };
  const verdict = await judge(unit);
  if ('problems' in verdict && !verdict.merged && !verdict.unseen) {
    unit.save({ looks: { ...unit.work.looks, [name]: { change, turns, problems: verdict.problems } } });
  }
  return verdict;
}
