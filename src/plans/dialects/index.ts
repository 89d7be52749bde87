import { GreenlitError } from '../../model/errors.ts';
import type { Draft, Reader } from '../draft.ts';
import { readTaskHeadings } from './task-headings.ts';

/** The first that recognises a plan reads it. */
const READERS: Reader[] = [readTaskHeadings];

export function readDraft(text: string, name: string): Draft {
  for (const read of READERS) {
    const draft = read(text, name);
    if (draft) return draft;
  }
  throw new GreenlitError('no-tasks', 'The plan has no tasks.', {
    hint: 'Start each task with a heading such as "### Task 1: Add the parser", outside any code fence.',
    place: { file: name },
  });
}
