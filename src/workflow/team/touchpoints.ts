import { authorOf, type Problem } from '../../model/work.ts';
import { ontoLandedWork } from '../judges/judge.ts';
import { conflicted } from '../merge-queue.ts';
import type { Ending, Unit } from '../unit.ts';

type Land = (unit: Unit) => Promise<Ending | undefined>;

/** A coder whose partner has landed first goes back, at no cost in rounds, to write their test on top of both. */
export function withTouchpoints(unit: Unit, land: Land): Promise<Ending | undefined> {
  const { team } = unit.run;
  if (!team) return land(unit);
  return team.inTurn(unit.id, async () => {
    const known = unit.work.touchpoints ?? [];
    const due = team.due(unit.id).filter(({ test }) => !known.includes(test));
    team.authors.set(unit.id, authorOf(unit.work)!);
    if (due.length === 0) return land(unit);

    const { onto, commit, conflicts } = await ontoLandedWork(unit);
    const problems = due.map(({ tasks, test, assert, file }): Problem => ({
      from: 'contract',
      text: `The work of tasks ${tasks.join(' and ')} is now in this folder. Write their touchpoint's test "${test}" in ${file ?? 'a test file of yours'}, and make it pass. ${assert}`,
    }));
    if (conflicts.length > 0) problems.push(...unit.record(conflicted(conflicts)));
    const touchpoints = [...known, ...due.map(({ test }) => test)];
    return unit.sendBack('fix', problems, { base: onto, head: commit }, { touchpoints });
  });
}
