import type { TickableDraft } from '../draft.ts';
import type { Document } from '../markdown/document.ts';

/** What a reader makes of a plan. A title that it leaves out is the first heading, or the file's name. */
export type Reading = Omit<TickableDraft, 'title' | 'validation'> & { title?: string };

/** Gives nothing when the plan is not in its dialect. */
export type Reader<Source = Document> = (source: Source, name: string) => Reading | undefined;

const LONGEST_TITLE = 160;

/** A title stands in lists and commit subjects. The task's text keeps all the words. */
export function titleFrom(words: string): string {
  const title = words
    .slice(0, 2 * LONGEST_TITLE)
    .replace(/\*\*(?!\/)(?<!\/\*\*)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (title.length <= LONGEST_TITLE) return title;
  const space = title.lastIndexOf(' ', LONGEST_TITLE);
  return `${space > 0 ? title.slice(0, space) : [...title].slice(0, LONGEST_TITLE / 2).join('')}…`;
}

/** Numbers an id that was used before, as in `T005_2`, so that `--only` and `status` can tell the tasks apart. */
export function uniqueIds(written: string[]): { ids: string[]; notes: string[] } {
  const taken = new Set(written.map((id) => id.toLowerCase()));
  const uses = new Map<string, number>();
  const renamed: string[] = [];
  const ids = written.map((id) => {
    let use = (uses.get(id.toLowerCase()) ?? 0) + 1;
    if (use > 1) while (taken.has(`${id}_${use}`.toLowerCase())) use += 1;
    uses.set(id.toLowerCase(), use);
    if (use > 1) renamed.push(`${id}_${use}`);
    return use > 1 ? `${id}_${use}` : id;
  });
  return {
    ids,
    notes: renamed.length > 0 ? [`Some ids are used twice. The later tasks are called ${some(renamed)}.`] : [],
  };
}

/** The first few of a list, for a note. */
export function some(names: (string | number)[]): string {
  return names.length > 8 ? `${names.slice(0, 6).join(', ')} and ${names.length - 6} more` : names.join(', ');
}
