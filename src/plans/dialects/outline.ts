import type { Document, Item } from '../markdown/document.ts';
import { sectionsOf } from '../markdown/extents.ts';
import { splitSections } from '../markdown/sections.ts';
import { isAside } from './freeform/cues.ts';
import { type Entry, holderOf, labelFrom, readItemTasks } from './item-tasks.ts';
import { type Reading, some } from './reading.ts';

/** `1.`, `2.3`, `**3.5.1**`, `7.9*`, `4a.`, `A.1` and `Task 2:`, but not the count in "3 tests pass". */
const NUMBERED =
  /^[*_~]{0,2}(?:Task )?((?:\d{1,4}[a-z]?|[A-Z]\d?(?=\.\d))(?:\.\d{1,4}[a-z]?){0,6})(?:(?<=\.\w+)\\?[.:]?|\\?[.:)])(\\?\*(?=\s))?(?:\*\*)?(?:\s|(?=\P{ASCII}))(.*)/u;

/** Checklists that are numbered as an outline, which Kiro and OpenSpec share. Indentation is optional. */
export function readOutline(dialect: string, document: Document, name: string): Reading | undefined {
  const boxes = document.items.filter(({ first }) => first.ticked !== undefined);
  const homes = sectionsOf(boxes, splitSections(document));
  const matches = boxes.map(({ words }) => NUMBERED.exec(words));
  const numberedHomes = new Set(homes.filter((_, at) => matches[at]));
  const plain = boxes.filter((item, at) => !matches[at] && !item.parent && !isAside(homes[at]!));
  if (matches.filter(Boolean).length <= plain.length / 2) return undefined;

  const entries = new Map<Item, Entry>();
  const latest = new Map<string, Entry>();
  let previous = '0';
  for (const [at, item] of boxes.entries()) {
    const [, number, star, words = item.words] = matches[at] ?? [];
    const holder = holderOf(item, entries);
    if (!number && (holder || (!numberedHomes.has(homes[at]!) && isAside(homes[at]!)))) continue;
    const id = number ?? `${previous}a`;
    const parent = holder ?? latest.get(number?.replace(/\.?[^.]+$/, '') ?? '');
    const entry = { item, label: labelFrom(id, words, item.starred || Boolean(star)), parent };
    entries.set(item, entry);
    if (number) latest.set((previous = number), entry);
  }

  // Where all its children are optional tests, the parent holds the work itself.
  for (const { parent, label } of entries.values())
    if (parent && (!label.optional || parent.label.optional)) parent.isGroup = true;
  const parents = [...new Set([...entries.values()].flatMap(({ parent }) => parent ?? []))];
  const working = parents.filter(({ isGroup }) => !isGroup).map(({ label }) => label.id);
  const reading = readItemTasks(dialect, document, [...entries.values()], name);
  if (working.length < parents.length)
    reading.notes.push('An item with numbered subtasks is a group: each subtask is a task, and gets its text.');
  if (working.length > 0)
    reading.notes.push(`Task ${some(working)}: read as work of its own, since all the subtasks are optional.`);
  return reading;
}
