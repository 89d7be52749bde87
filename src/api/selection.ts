import { GreenlitError } from '../model/errors.ts';
import type { PlannedTask } from '../model/events.ts';
import type { UnitRecord } from '../model/fold.ts';
import { INTEGRATION, type Plan } from '../model/plan.ts';
import { isFinished } from '../model/run-input.ts';
import type { Selection } from './pin.ts';

/** The ids that a flag names, each known to the plan. */
export function knownIds(flag: 'only' | 'skip' | 'retry', ids: string[] = [], plan: Plan): string[] {
  const known = new Set(plan.tasks.map(({ id }) => id));
  return ids.map((id) => {
    if (known.has(id)) return id;
    if (flag === 'retry' && id === 'integration') return INTEGRATION;
    const sample = `${[...known].slice(0, 20).join(', ')}${known.size > 20 ? ', …' : ''}`;
    throw new GreenlitError('unknown-task', `--${flag} names task ${id}, which the plan does not have.`, {
      hint: `Its tasks are: ${sample}`,
    });
  });
}

/** What `--retry` revives, and a word on each id that it cannot take as given. */
export function retried(
  ids: string[],
  plan: Plan,
  unitOf: (id: string) => UnitRecord | undefined,
): { revived: Set<string>; notices: string[] } {
  const needs = new Map(plan.tasks.map((task) => [task.id, task.needs]));
  const revived = new Set(ids.filter((id) => isStopped(unitOf(id))));
  const notices = ids
    .filter((id) => !revived.has(id))
    .map((id) => {
      const unit = unitOf(id);
      const reason = unit?.settled
        ? 'it is finished'
        : unit?.question === undefined
          ? 'it has not failed'
          : 'it waits for your answer';
      return `--retry changes nothing for ${id === INTEGRATION ? 'the integration review' : `task ${id}`}: ${reason}.`;
    });
  // A task that was skipped for another's failure can only run if that one does.
  for (const id of revived) {
    for (const need of needs.get(id) ?? []) {
      if (revived.has(need.id) || !isStopped(unitOf(need.id))) continue;
      revived.add(need.id);
      notices.push(`Task ${id} needs task ${need.id}, so that is tried again too.`);
    }
  }
  return { revived, notices };
}

const isStopped = (unit: UnitRecord | undefined): boolean =>
  unit?.settled?.state === 'failed' || unit?.settled?.state === 'skipped';

/** The unfinished tasks that the user left out, with the reason. `only` also takes in what its tasks need. */
export function leftOut(tasks: PlannedTask[], { only, skip }: Selection): [PlannedTask, string][] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const finished = ({ settled }: PlannedTask): boolean => isFinished(settled);
  const wanted = new Set(only);
  for (const id of wanted) {
    const task = byId.get(id)!;
    if (!finished(task)) for (const need of task.needs) wanted.add(need.id);
  }
  return tasks.flatMap((task): [PlannedTask, string][] => {
    if (finished(task)) return [];
    if (skip.includes(task.id)) return [[task, 'Left out by --skip.']];
    // A failure stays a failure, so that running some other task cannot make the run look passed.
    return only.length > 0 && !wanted.has(task.id) && !task.settled ? [[task, 'Left out by --only.']] : [];
  });
}
