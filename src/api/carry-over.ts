import type { Config } from '../model/config.ts';
import type { PlannedTask } from '../model/events.ts';
import type { RunRecord, UnitRecord } from '../model/fold.ts';
import { INTEGRATION, type Plan, type Task } from '../model/plan.ts';
import type { RunInput, Settlement } from '../model/run-input.ts';
import type { Work } from '../model/work.ts';
import { type Pin, sameConfig, type Selection } from './pin.ts';
import { leftOut, retried } from './selection.ts';
import { wordingOf } from './task-wording.ts';

export interface Course {
  plan: Plan;
  config: Config;
  selection: Selection;
  retry: string[];
}

export interface CarriedOver extends Pick<RunInput, 'findings' | 'integration'> {
  tasks: PlannedTask[];
  /** Work on tasks that were rewritten or removed, which must not be lost. */
  dropped: { id: string; work: Work }[];
  notices: string[];
}

/** What a new journal starts from: the tasks that landed, and each unlanded task's saved work. */
export function carryOver(course: Course, record: RunRecord, before: Pin | undefined): CarriedOver {
  const { plan } = course;
  const reconfigured = before !== undefined && !sameConfig(before.config, course.config);
  const earlier = matchTasks(plan.tasks, before?.plan.tasks ?? []);
  const formerIds = new Map([...earlier].map(([task, old]) => [task.id, old.id]));
  const retry = retried(course.retry, plan, (id) => record.unit(id === INTEGRATION ? id : (formerIds.get(id) ?? '')));

  const carry = (id: string, unit: UnitRecord): { settled?: Settlement; work?: Work } => {
    const { settled, work } = unit;
    if (retry.revived.has(id)) return { work: work && { ...revived(work), rounds: 0, freeRounds: 0 } };
    // What passed or failed under the old settings may not under the new.
    if (reconfigured) return { work: work && (settled?.state === 'failed' ? revived(work) : rechecked(work)) };
    return { work, settled: settled?.state === 'failed' ? settled : undefined };
  };
  const tasks = plan.tasks.map((task): PlannedTask => {
    const { id, title, needs } = task;
    const old = earlier.get(task);
    const unit = old && record.tasks.get(old.id);
    if (unit?.settled?.state === 'landed') return { id, title, needs, was: unit.id, settled: unit.settled };
    if (task.done) return { id, title, needs, settled: { state: 'done' } };
    return unit && wordingOf(old) === wordingOf(task)
      ? { id, title, needs, was: unit.id, ...carry(id, unit) }
      : { id, title, needs };
  });
  for (const [task, reason] of leftOut(tasks, course.selection))
    task.settled = { state: 'skipped', reason, excused: true };

  const kept = new Set(tasks.map(({ was }) => was));
  return {
    tasks,
    notices: retry.notices,
    findings: tasks.flatMap(({ id, was }) =>
      [...(record.tasks.get(was ?? '')?.findings.values() ?? [])].map((finding) => ({ ...finding, task: id })),
    ),
    integration: { look: record.branchLook, ...carry(INTEGRATION, record.integration) },
    dropped: [...record.tasks.values()].flatMap(({ id, work, settled }) =>
      work && !kept.has(id) && settled?.state !== 'landed' ? [{ id, work }] : [],
    ),
  };
}

const rechecked = (work: Work): Work =>
  work.stage === 'review' || work.stage === 'merge' ? { ...work, stage: 'check' } : work;

const revived = (work: Work): Work => ({ ...rechecked(work), revivals: work.revivals + 1 });

/** Ids shift when a task is inserted, so a task is known by what it says before it is known by its number. */
function matchTasks(tasks: Task[], before: Task[]): Map<Task, Task> {
  const matches = new Map<Task, Task>();
  const unmatched = new Set(before);
  const marks: ((task: Task) => unknown[])[] = [
    ({ id, title, text }) => [id, title, text],
    (task) => [task.title, wordingOf(task)],
    ({ id, title }) => [id, title],
    ({ title }) => [title],
    ({ id, text, title }) => [id, text.trim() || title],
  ];
  for (const mark of marks) {
    const candidates = new Map<string, Task[]>();
    for (const old of unmatched) {
      const key = JSON.stringify(mark(old));
      candidates.set(key, [...(candidates.get(key) ?? []), old]);
    }
    for (const task of tasks) {
      const old = matches.has(task) ? undefined : candidates.get(JSON.stringify(mark(task)))?.shift();
      if (old && unmatched.delete(old)) matches.set(task, old);
    }
  }
  return matches;
}
