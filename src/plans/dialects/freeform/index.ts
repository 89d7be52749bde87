import type { Document } from '../../markdown/document.ts';
import { splitSections } from '../../markdown/sections.ts';
import { readHeadingTasks } from '../heading-tasks.ts';
import { labelFrom, readItemTasks } from '../item-tasks.ts';
import { readOutline } from '../outline.ts';
import type { Reading } from '../reading.ts';
import { areOrders, looksLikeManual, looksLikePlan } from './cues.ts';
import { changeParts, isMainPart, numberedParts, type Parts, stepParts } from './headings.ts';
import { boxesAreWork, type Listed, listsOf } from './lists.ts';

/** Plans with no fixed form, such as Claude Code's. The first reading that finds tasks is taken, and a note names it. */
export function readFreeform(document: Document, name: string): Reading | undefined {
  const { headings, prose } = document;
  if (looksLikeManual(headings)) return undefined;
  const sections = splitSections(document);
  const isPlan = looksLikePlan(headings);
  const isBareList = headings.length <= 1 && prose.every(({ depth, starts }) => depth > 0 || starts === 'heading');
  const parts = numberedParts(sections, isPlan);
  const { boxes, numbered, bullets } = listsOf(document, sections);
  const workBullets = bullets.filter(({ rank }) => rank === 2 || isBareList);
  const rank = numbered[0]?.rank ?? 0;
  const give = (list: Listed[]): boolean => areOrders(list.map(({ item }) => item.words));

  // A manual has steps and numbered lists too, so in a document that is not plainly a plan they must ask for changes.
  const fromParts = (chosen: Parts, what: string): Reading | undefined => {
    const labels = new Map([...chosen].map(([{ heading }, label]) => [heading!, label]));
    const titles = [...chosen.values()].map(({ title }) => title);
    return labels.size > 0 && (isPlan || areOrders(titles) || [...chosen.keys()].every(isMainPart))
      ? noting(readHeadingTasks('freeform', document, labels, name), what)
      : undefined;
  };
  const fromList = (list: Listed[], what: string): Reading | undefined => {
    const keepsNumbers = new Set(list.flatMap(({ item }) => item.number ?? [])).size === list.length;
    const entries = list.map(({ item }, at) => ({
      item,
      label: labelFrom(keepsNumbers ? item.number! : `${at + 1}`, item.words, item.starred),
    }));
    return list.length > 0 ? noting(readItemTasks('freeform', document, entries, name), what) : undefined;
  };

  return (
    fromParts(stepParts(sections), 'step heading') ||
    (boxesAreWork(boxes, parts, numbered) &&
      (readOutline('freeform', document, name) || fromList(boxes, 'outer box'))) ||
    fromParts(parts, 'numbered heading') ||
    (rank === 2 && fromList(numbered, 'numbered item')) ||
    (isPlan && fromParts(changeParts(sections), 'heading')) ||
    ((isPlan || (isBareList && headings.length === 0) || ((rank > 0 || headings.length <= 2) && give(numbered))) &&
      fromList(numbered, 'numbered item')) ||
    (give(workBullets) && fromList(workBullets, 'list item')) ||
    undefined
  );
}

function noting(reading: Reading, what: string): Reading {
  const lines = `from line ${reading.tasks[0]!.line} to line ${reading.tasks.at(-1)!.line}`;
  return {
    ...reading,
    notes: [`The plan has no fixed form. Each ${what} ${lines} is read as a task.`, ...reading.notes],
  };
}
