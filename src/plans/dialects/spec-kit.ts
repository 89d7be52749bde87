import { addSectionNeeds } from '../fields/stated-needs.ts';
import type { Document, Item } from '../markdown/document.ts';
import { readHeadingTasks } from './heading-tasks.ts';
import { type Entry, holderOf, labelFrom, readItemTasks } from './item-tasks.ts';
import type { Reading } from './reading.ts';
import { taskLabels } from './task-headings.ts';

/** `T001`, `**T006b**`, `[T-014]`, `T003.1` and the template's `TXXX`, but not the range `T001-T003`. */
const TASK =
  /^(?:\[[ xX]\]|\[P\]|[^\p{L}\d]){0,8}(T-?(?:\d+[a-z]{0,2}(?:[.-]\d+|-[a-z]\b)?|XXX))(?![\w'’]|[—–-]T?\d)[*_`\]~]*(.*)/u;

/** `- [ ] T014 [P] [US1] Add the model in src/models/user.py`, or the same as a heading. */
export function readSpecKit(document: Document, name: string): Reading | undefined {
  const entries = new Map<Item, Entry>();
  for (const item of document.items) {
    const [, id, words] = (item.first.ticked !== undefined && TASK.exec(item.words)) || [];
    if (id) entries.set(item, { item, label: labelFrom(id, words!, item.starred), parent: holderOf(item, entries) });
  }
  const headings = new Map(
    document.headings.flatMap((heading) => {
      const [, id, words] = TASK.exec(heading.text) ?? [];
      return id ? [[heading, labelFrom(id, words!)] as const] : [];
    }),
  );
  const found = Math.max(entries.size, headings.size);
  const boxes = document.items.filter(({ first, parent }) => first.ticked !== undefined && !parent).length;
  if (found === 0 || found < taskLabels(document).size) return undefined;
  // One "T1" among many boxes is a word, not an id.
  if (found === 1 && entries.size === 1 && boxes > 1) return undefined;

  const reading =
    headings.size >= entries.size
      ? readHeadingTasks('spec-kit', document, headings, name)
      : readItemTasks('spec-kit', document, [...entries.values()], name);
  addSectionNeeds(document, reading.tasks);
  return reading;
}
