import type { ChangedFile, Store } from '../../git/store.ts';
import type { Change } from '../../model/work.ts';

export const MAX_BINARY_BYTES = 1024 * 1024;
export const MAX_TEXT_BYTES = 10 * 1024 * 1024;

export interface Edit {
  file: ChangedFile;
  added: { number: number; text: string }[];
  removed: number;
}

/** The lines that a change adds to each text file, and how many it takes away. */
export async function readEdits(store: Store, change: Change, files: ChangedFile[]): Promise<Edit[]> {
  const texts = files.filter(({ binary, size }) => !binary && size <= MAX_TEXT_BYTES);
  const paths = texts.length < files.length ? texts.map(({ path }) => path) : undefined;
  const edits = texts.map((file): Edit => ({ file, added: [], removed: 0 }));
  let at = -1;
  let header = '';
  let number = 0;
  for (const line of (await store.diff(change, { paths, context: 0 })).split('\n')) {
    if (line.startsWith('diff --git ')) {
      // Files come in the order of the list. One that changes type, as to a symlink, comes twice.
      if (line !== header) at += 1;
      header = line;
      number = 0;
    } else if (line.startsWith('@@ ')) number = Number(/\+(\d+)/.exec(line)![1]) || -1;
    else if (number !== 0 && line.startsWith('+')) edits[at]!.added.push({ number: number++, text: line.slice(1) });
    else if (number !== 0 && line.startsWith('-')) edits[at]!.removed += 1;
  }
  return edits;
}
