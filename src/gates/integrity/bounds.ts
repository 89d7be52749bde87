import { tablesChangedBy } from '../../plans/lanes/tables.ts';
import { isTestFile } from '../runners/files.ts';
import { type Concern, covers, type Evidence } from './concern.ts';
import type { Edit } from './edits.ts';

const PROSE_FILE = /\.(md|mdx|txt|rst)$/i;

/** Where two lists take in a path, the one with the longer entry is the more exact. Zero when no entry does. */
export const closeness = (entries: string[], path: string): number =>
  Math.max(0, ...entries.filter((entry) => covers(entry, path)).map(({ length }) => length));

/** Changes to what is someone else's. Nothing that a writer declares lets one through. */
export function outOfBounds({ bounds, files }: Evidence, edits: Edit[]): Concern[] {
  if (!bounds) return [];
  const { owned, forbidden } = bounds;
  const paths = files
    .filter(({ path }) => closeness(forbidden.files, path) > closeness(owned.files, path))
    .map(({ path, status }) => `${path} was ${status}, and is`);
  const tables = edits
    .filter(({ file: { path } }) => !isTestFile(path) && !PROSE_FILE.test(path))
    .flatMap(({ file, added }) =>
      tablesChangedBy(added.map(({ text }) => text).join('\n'))
        .filter((table) => forbidden.tables.includes(table) && !owned.tables.includes(table))
        .map((table) => `${file.path} changes the table ${table}, which is`),
    );
  return [...paths, ...tables].map((what) => ({
    files: [],
    text: `${what} outside this work's scope. Undo that. If the task cannot be done without it, report "blocked".`,
  }));
}
