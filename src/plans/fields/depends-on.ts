import type { Reference } from '../draft.ts';
import type { ProseLine } from '../markdown/document.ts';
import { findFields, withoutLinks } from './labelled.ts';

/** `3`, `2a`, `1.2`, `A1`, `T-014`. */
export const ID = String.raw`(?:[A-Z]{1,4}[-.]?)?\d+[a-z]?(?:[.-]\d+[a-z]?)*`;

export const TASK_WORD =
  'task|aufgabe|tarea|tarefa|t[âa]che|attività|compito|taak|zadanie|úkol|uppgift|opgave|oppgave|tehtävä|görev|feladat|tugas|nhiệm vụ|задача|задание|завдання|任务|任務|タスク|태스크|작업';

const LABEL =
  /^(?:depends(?: on)?|dependenc(?:y|ies)|blocked by|依赖|依存|abhängig von|depende de|dépend de|зависит от)$/i;
const NONE = /^(?:(?:none|nothing|n\/a|no (?:other )?(?:tasks?|dependencies))\s*(?:$|[^\s\p{L}\d])|[—–-]+$)/iu;
/** What follows these is about tasks that are not needed. */
const ASIDE = /\b(?:parallel|independent|alongside|not|blocks|unblocks)\b.*/is;
/** A sentence on the next line, where a wrapped list would go on with a task. */
const NEXT_SENTENCE = /\n(?!Task|TASK|[A-Z]+-?\d)\p{Lu}.*/su;
const TASK = String.raw`(?:${TASK_WORD}|step)s?\s*#?`;
const ANY_ID = String.raw`(?:${ID}|[A-Z])(?![\p{L}\d])`;
/** Not a range: "Task 1 - 2 helpers come from it". */
const DASH_AND_COUNT = String.raw`\s+[—–-]\s+\d+ +(?!and\b)\p{L}`;
const REFERENCE = new RegExp(
  String.raw`(?<![\p{L}\d])(${TASK})?(${ANY_ID})(?:(?!${DASH_AND_COUNT})\s*(?:[—–-]|\.{2,3}|…|to|through|thru)\s*(?:${TASK})?(${ID})(?![\p{L}\d]))?`,
  'giu',
);
const SEPARATOR = /^(?:[\s,;&+/#]|\band\b|\bthen\b)*$/i;
const ENDS_ITEM = /^\s*(?:$|[^\s\p{L}\d]|and\b|then\b)/iu;

/** `unclearLine` is set where a `Depends on:` line is there but names no task. */
export function readDependsOn(prose: ProseLine[]): { declared?: Reference[]; unclearLine?: number } {
  const fields = findFields(prose, LABEL);
  const entries = fields.flatMap((field) => field.entries).map(({ text, line }) => ({ text: plain(text), line }));
  const naming = entries.filter(({ text }) => !NONE.test(text));
  const declared = naming.flatMap(({ text, line }) => referencesIn(text.replace(ASIDE, ''), line));
  if (declared.length > 0 || (entries.length > 0 && naming.length === 0)) return { declared };
  return { unclearLine: fields[0]?.line };
}

function plain(text: string): string {
  const bare = withoutLinks(text).replace(/[*_`]/g, '').replace(NEXT_SENTENCE, '').trim();
  const remarks = /\([^()]*\)|\[[^[\]]*\]/g;
  // Brackets around the whole value hold a list, not a remark.
  return bare.replace(remarks, ' ').replace(remarks, ' ').trim() || bare.slice(1, -1).trim();
}

/** An id with no "Task" before it counts only as an item of a list, so that "Task 1, for its 2 helpers" is one need. */
export function referencesIn(text: string, line: number): Reference[] {
  const references: Reference[] = [];
  let listEnd = 0;
  let plural = false;
  for (const match of text.matchAll(REFERENCE)) {
    const [written, word, id = '', through] = match;
    const end = match.index + written.length;
    const listed = SEPARATOR.test(text.slice(listEnd, match.index));
    const lastOfList = /\band\s+$/.test(text.slice(listEnd, match.index));
    if (/^[a-z]$/.test(id)) continue;
    if (!word && !(listed && (plural || lastOfList || ENDS_ITEM.test(text.slice(end))))) continue;
    if (word) plural = /s\W*$/i.test(word);
    references.push({ id, through, line });
    listEnd = end;
  }
  return references;
}
