import type { Config } from '../model/config.ts';
import type { PlannedTask } from '../model/events.ts';
import type { RunRecord, UnitRecord } from '../model/fold.ts';
import { INTEGRATION, type Plan, type Task, type Unit } from '../model/plan.ts';
import { isFinished, type RunInput, type Settlement } from '../model/run-input.ts';
import type { Work } from '../model/work.ts';
import { formUnits } from '../plans/units.ts';
import { type Pin, same, sameConfig, type Selection } from './pin.ts';
import type { RootFiles } from './root-files.ts';
import { leftOut, retried } from './selection.ts';
import { wordingOf } from './task-wording.ts';

export interface Course {
  plan: Plan;
  config: Config;
  rootFiles: RootFiles;
  selection: Selection;
  retry: string[];
}

export interface CarriedOver extends Pick<RunInput, 'findings' | 'integration'> {
  tasks: PlannedTask[];
  units: Unit[];
  /** Work on tasks that were rewritten or removed, which must not be lost. */
  dropped: { id: string; work: Work }[];
  notices: string[];
}

/** What a new journal starts from: the tasks that landed, and each unlanded task's saved work. */
export function carryOver(course: Course, record: RunRecord, before: Pin | undefined): CarriedOver {
  const { plan } = course;
  const reconfigured =
    before !== undefined && !(sameConfig(before.config, course.config) && same(before.rootFiles, course.rootFiles));
  const earlier = matchTasks(plan.tasks, before?.plan.tasks ?? []);
  const formerIds = new Map([...earlier].map(([task, old]) => [task.id, old.id]));
  const currentIds = new Map([...formerIds].map(([id, former]) => [former, id]));
  const retry = retried(course.retry, plan, (id) => record.unit(id === INTEGRATION ? id : (formerIds.get(id) ?? '')));

  const carry = (ids: string[], { settled, work }: UnitRecord): { settled?: Settlement; work?: Work } => {
    const saved = work && renumbered(work, currentIds);
    if (ids.some((id) => retry.revived.has(id)))
      return { work: saved && { ...revived(saved), rounds: 0, freeRounds: 0 } };
    // What passed or failed under the old settings may not under the new.
    if (reconfigured) return { work: saved && (settled?.state === 'failed' ? revived(saved) : rechecked(saved)) };
    return { work: saved, settled: settled?.state === 'failed' ? settled : undefined };
  };
  const formerly = (id: string): UnitRecord | undefined => record.tasks.get(formerIds.get(id) ?? '');
  const standings = plan.tasks.map((task): PlannedTask => {
    const { id, title, needs } = task;
    const unit = formerly(id);
    if (unit?.settled?.state === 'landed') return { id, title, needs, was: unit.id, settled: unit.settled };
    if (task.done) return { id, title, needs, settled: { state: 'done' } };
    if (task.manual !== undefined) return { id, title, needs, settled: { state: 'manual', reason: task.manual } };
    return {
      id,
      title,
      needs,
      settled: unit && wordingOf(earlier.get(task)!) === wordingOf(task) ? carry([id], unit).settled : undefined,
    };
  });
  for (const [task, reason] of leftOut(standings, course.selection))
    task.settled = { state: 'skipped', reason, excused: true };

  const apart = standings.filter(({ settled }) => settled && settled.state !== 'failed');
  const units = formUnits(plan.tasks, new Set(apart.map(({ id }) => id)));
  const unitOf = new Map(units.flatMap((unit) => unit.members.map((id) => [id, unit])));
  const formerUnits = new Map(before?.units.map((unit) => [unit.id, unit]));
  const tasks = standings.map(({ settled, ...task }): PlannedTask => {
    const unit = unitOf.get(task.id)!;
    const { id, needs, members } = unit;
    if (id !== task.id) return { ...task, needs, partOf: id };
    if (isFinished(settled)) return { ...task, needs, settled };
    const former = formerUnits.get(formerIds.get(id) ?? '');
    const saved =
      former && wordingOf(former) === wordingOf(unit) ? { was: former.id, ...carry(members, formerly(id)!) } : {};
    return { ...task, needs, ...saved, ...(settled?.state === 'skipped' && { settled }) };
  });

  const kept = new Set(tasks.map(({ was }) => was));
  return {
    tasks,
    units,
    notices: retry.notices,
    findings: tasks.flatMap(({ id, was }) =>
      [...(record.tasks.get(was ?? '')?.findings.values() ?? [])].map((finding) => ({ ...finding, task: id })),
    ),
    integration: { look: record.branchLook, ...carry([INTEGRATION], record.integration) },
    dropped: [...record.tasks.values()].flatMap(({ id, work, settled }) =>
      work && !kept.has(id) && settled?.state !== 'landed' ? [{ id, work }] : [],
    ),
  };
}

const rechecked = (work: Work): Work =>
  work.stage === 'evidence' || work.stage === 'review' || work.stage === 'merge'
    ? { ...work, stage: 'check', looks: reviewsOnly(work.looks) }
    : work;

/** A review is of the code alone. What a command said may have had a cause outside it. */
const reviewsOnly = (looks: Work['looks']): Work['looks'] =>
  Object.fromEntries(Object.entries(looks).filter(([name]) => name.endsWith('-reviewer')));

function renumbered(work: Work, currentIds: Map<string, string>): Work {
  const current = (ids: string[] | undefined): string[] | undefined => ids?.flatMap((id) => currentIds.get(id) ?? []);
  const wants = current(work.wants);
  return { ...work, wants: wants?.length ? wants : undefined, alsoNeeds: current(work.alsoNeeds) };
}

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
