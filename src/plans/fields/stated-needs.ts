import type { DraftTask, Reference } from '../draft.ts';
import type { Document } from '../markdown/document.ts';
import { pathTo, splitSections } from '../markdown/sections.ts';
import { referencesIn } from './depends-on.ts';

const IN_PASSING =
  /(?:\b(?:depends? on|depends:|dependent on|blocked by)|\((?:after|needs|requires))\s+([^)]{1,200})/gi;
const HEADING = /dependenc|execution order|依赖|依存/i;
const NAMED = /\b([A-Z]{1,2}-?\d+[a-z]?)(?:\s*(?:[—–-]|\.{2,3}|to|through)\s*([A-Z]{1,2}-?\d+[a-z]?))?\b/g;
const COMES_FIRST = /→|-+>|\b(?:before|blocks?|precedes?|then)\b|在(?=.*之前)/i;
const COMES_LAST = /\b(?:depends? on|requires?|needs?|after|blocked by)\b|依赖/i;
const UNRELATED = /\b(?:independent\w*|not|no)\b/i;
/** Bounds the work that ranges of thousands of tasks could ask for. */
const MOST_CLAUSES = 500;

/** "(depends on T012, T013)" in the middle of a line. */
export function needsInPassing(text: string, line: number): Reference[] {
  return [...text.matchAll(IN_PASSING)].flatMap(([, list]) => referencesIn(list!.replace(/[*_`]/g, ''), line));
}

/** Reads "T004-T007 before T008", "T008 blocks T009" and "T003 depends on T002" under a Dependencies heading. */
export function addSectionNeeds(document: Document, tasks: DraftTask[]): void {
  const positions = new Map(tasks.map(({ id }, position) => [id, position]));
  const spansIn = (text: string): [number, number][] =>
    [...text.matchAll(NAMED)].flatMap(([, id, through]) => {
      const first = positions.get(id!);
      return first === undefined ? [] : [[first, Math.max(first, positions.get(through ?? '') ?? first)]];
    });
  const clauses = splitSections(document)
    .filter((section) =>
      pathTo(section).some(({ heading }) => heading && heading.depth > 1 && HEADING.test(heading.text)),
    )
    .flatMap((section) => section.prose.filter(({ ticked }) => ticked === undefined))
    .flatMap(({ text, line }) => text.split(/[;；。]|\. /).map((clause) => ({ clause, line })))
    .filter(({ clause }) => !UNRELATED.test(clause));

  for (const { clause, line } of clauses.slice(0, MOST_CLAUSES)) {
    const sides = COMES_FIRST.test(clause) ? clause.split(COMES_FIRST) : clause.split(COMES_LAST, 2).toReversed();
    const chain = sides.map(spansIn).filter((spans) => spans.length > 0);
    for (const [at, later] of chain.slice(1).entries()) {
      for (const [start, end] of later) {
        // Prose is loosely worded, so it is trusted only where it agrees with the plan's order.
        const needs = chain[at]!.filter(([, last]) => last < start);
        const references = needs.map(([first, last]) => ({ id: tasks[first]!.id, through: tasks[last]!.id, line }));
        for (const task of tasks.slice(start, end + 1)) (task.stated ??= []).push(...references);
      }
    }
  }
}

/**
 * A list that names something other than a task, such as a requirement or a library, is no reason to refuse a plan
 * whose tool would run it. Its other needs stand, but no longer as the full list. Gives a note for each such task.
 */
export function dropUnknownNeeds(tasks: DraftTask[]): string[] {
  const ids = new Set(tasks.flatMap(({ id, groups }) => [id, ...groups]).map((id) => id.toLowerCase()));
  const known = ({ id, through }: Reference): boolean =>
    (ids.has(id.toLowerCase()) ? [through ?? id] : id.split('-')).every((end) => ids.has(end.toLowerCase()));
  return tasks.flatMap((task) => {
    const unknown = task.declared?.find((need) => !known(need));
    if (unknown) {
      task.stated = [...task.declared!, ...(task.stated ?? [])];
      task.declared = undefined;
    }
    task.stated = task.stated?.filter(known);
    return unknown ? `Task ${task.id} depends on ${unknown.id}, which is not in the plan and is ignored.` : [];
  });
}
