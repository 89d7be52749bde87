import type { Need, Task, TaskFile, Unit } from '../model/plan.ts';
import { components } from './order/components.ts';

const MAX_ITEMS = 5;

/** Done and manual tasks hold nothing back. */
export const isOpen = (task: Pick<Task, 'done' | 'manual'>): boolean => !task.done && task.manual === undefined;

/**
 * Every task in exactly one unit, in plan order. Done and manual tasks, and those in `apart`, are units of their own.
 * Groups are formed before any task is taken out, so that a run which carries on finds the same units again.
 */
export function formUnits(tasks: Task[], apart: ReadonlySet<string> = new Set()): Unit[] {
  const positions = new Map(tasks.map((task, position) => [task.id, position]));
  const byPosition = (a: Task, b: Task): number => positions.get(a.id)! - positions.get(b.id)!;
  const sorted = passOrderThrough(tasks);
  const groups = joinGroups(sorted, tasks)
    .flatMap((group) => takeApart(group, apart))
    .map((group) => group.toSorted(byPosition));
  const unitIds = new Map(groups.flatMap((group) => group.map((task) => [task.id, group[0]!.id])));
  return groups.map((group) => unitOf(group, unitIds)).toSorted(byPosition);
}

/** The tasks, each after its needs. One that is met at once hands its needs on to those that wait for it. */
function passOrderThrough(tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const handedOn = new Map<string, Need[]>();
  return components(tasks, (task) => task.needs.map(({ id }) => byId.get(id)!))
    .flat()
    .map((task) => {
      const inherited = task.needs.flatMap(({ id, queued }) =>
        (handedOn.get(id) ?? []).map((need): Need => ({
          ...need,
          reason: `comes before ${id}`,
          ...(queued && { queued }),
        })),
      );
      const needs = strongest([...task.needs, ...inherited]);
      if (isOpen(task)) return { ...task, needs };
      handedOn.set(
        task.id,
        needs.filter(({ id }) => isOpen(byId.get(id)!)),
      );
      return { ...task, needs: [] };
    });
}

/** Tasks that belong together are made to need each other, which also draws in whatever must run between them. */
function joinGroups(sorted: Task[], tasks: Task[]): Task[][] {
  const links = new Map(sorted.map((task) => [task.id, task.needs.map(({ id }) => id)]));
  const open = new Set(tasks.filter(isOpen).map(({ id }) => id));
  const proofs = tasks.flatMap(({ id, passedBy = [], landsWith = [] }) => {
    const ids = [id, ...passedBy, ...landsWith].filter((member) => open.has(member));
    return open.has(id) && ids.length > 1 ? [ids] : [];
  });
  for (const ids of [...proofs, ...checklistGroups(tasks, new Set(proofs.flat()))]) {
    ids.forEach((id, at) => links.get(id)!.push(ids.at(at - 1)!));
  }
  const ranks = new Map(sorted.map(({ id }, rank) => [id, rank]));
  return components([...links.keys()], (id) => links.get(id)!).map((ids) =>
    ids
      .map((id) => ranks.get(id)!)
      .toSorted((a, b) => a - b)
      .map((rank) => sorted[rank]!),
  );
}

/** Each run of neighbouring items of one phase, cut into parts of about the same size. */
function checklistGroups(tasks: Task[], taken: Set<string>): string[][] {
  const runs: string[][] = [];
  let current: string | undefined;
  for (const task of tasks.filter(isOpen)) {
    const checklist = taken.has(task.id) ? undefined : task.checklist;
    if (checklist !== undefined && checklist !== current) runs.push([]);
    if (checklist !== undefined) runs.at(-1)!.push(task.id);
    current = checklist;
  }
  return runs.flatMap((run) => {
    const parts = Math.ceil(run.length / MAX_ITEMS);
    const start = (part: number): number => Math.ceil((part * run.length) / parts);
    return Array.from({ length: parts }, (_, part) => run.slice(start(part), start(part + 1)));
  });
}

/** A task that leaves from between two members cuts the group in two, or the rest would wait for itself. */
function takeApart(group: Task[], apart: ReadonlySet<string>): Task[][] {
  const members = new Set(group.map(({ id }) => id));
  const needed = new Set(group.flatMap(({ needs }) => needs.map(({ id }) => id)));
  const kept: Task[][] = [[]];
  for (const task of group) {
    if (!apart.has(task.id)) kept.at(-1)!.push(task);
    else if (needed.has(task.id) && task.needs.some(({ id }) => members.has(id))) kept.push([]);
  }
  return [...kept.filter((part) => part.length > 0), ...group.filter(({ id }) => apart.has(id)).map((task) => [task])];
}

function unitOf(group: Task[], unitIds: Map<string, string>): Unit {
  const first = group[0]!;
  const needs = strongest(
    group.flatMap((task) => task.needs.map((need) => ({ ...need, id: unitIds.get(need.id)! }))),
  ).filter(({ id }) => id !== first.id);
  const members = group.map(({ id }) => id);
  if (group.length === 1) return { ...first, needs, members };
  return { ...joinTasks(group), needs, members };
}

/** What these tasks ask for together, as one open task that needs nothing. */
export function joinTasks(group: Task[]): Task {
  const first = group[0]!;
  const all = (list: 'commands' | 'manualSteps'): string[] => [...new Set(group.flatMap((task) => task[list]))];
  return {
    id: first.id,
    title: group.map(({ title }) => title).join('; '),
    text: joinTexts(group.map(({ text }) => text)),
    line: first.line,
    done: false,
    files: joinFiles(group.flatMap(({ files }) => files)),
    needs: [],
    verifiesOnly: group.every(({ verifiesOnly }) => verifiesOnly),
    manualSteps: all('manualSteps'),
    commands: all('commands'),
    bounds: first.bounds,
  };
}

/** One need for each id, a real one rather than a queued one. */
function strongest(needs: Need[]): Need[] {
  const byId = new Map<string, Need>();
  for (const need of needs) {
    const known = byId.get(need.id);
    if (!known || (known.queued && !need.queued)) byId.set(need.id, need);
  }
  return [...byId.values()];
}

/** Neighbours start with the same text, that of their phase, which is given once. */
function joinTexts(texts: string[]): string {
  const split = texts.map((text) => text.split('\n\n'));
  return split
    .flatMap((paragraphs, at) => {
      const own = paragraphs.findIndex((paragraph, index) => paragraph !== split[at - 1]?.[index]);
      return paragraphs.slice(own);
    })
    .join('\n\n');
}

/** A file keeps the first action that writes it, unless it is deleted in the end. */
function joinFiles(files: TaskFile[]): TaskFile[] {
  const byPath = new Map<string, TaskFile>();
  for (const file of files) {
    if ((byPath.get(file.path)?.action ?? 'read') === 'read' || file.action === 'delete') byPath.set(file.path, file);
  }
  return [...byPath.values()];
}
