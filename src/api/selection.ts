import { GreenlitError } from '../model/errors.ts';
import type { PlannedTask } from '../model/events.ts';
import { INTEGRATION, type Plan } from '../model/plan.ts';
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

/** The unfinished tasks that the user left out, with the reason. `only` also takes in what its tasks need. */
export function leftOut(tasks: PlannedTask[], { only, skip }: Selection): [PlannedTask, string][] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const finished = ({ settled }: PlannedTask): boolean => settled?.state === 'landed' || settled?.state === 'done';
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
