import { isGenerated } from '../generated.ts';
import { isTestFile } from '../runners/files.ts';
import { type Concern, covers, type Evidence, taskNames } from './concern.ts';

/** `<name>.ts`, `YYYY-MM-DD-notes.md` and `0001_xxx.sql` leave the real name to the writer. */
const PLACEHOLDER = /[<>$]|\{\w*\}|YYYY|X{3}|N{3}|\.\.\.|…/i;
const MAX_EXTRAS = 40;

export const isPlaceholder = (entry: string): boolean => PLACEHOLDER.test(entry);

/** Plans for a package in a monorepo often give paths from that package's folder. */
export const absentFrom = (paths: readonly string[], entry: string): boolean =>
  !paths.some((path) => covers(entry, path) || path.endsWith(`/${entry}`));

/** Whether the change is there at all, and holds the files that the task says to create. */
export async function missingWork({ lab, task, work, files }: Evidence): Promise<Concern[]> {
  if (!task) return [];
  if (files.length === 0 && !task.verifiesOnly) {
    return [{ files: [], text: 'The change is empty. If the task needs no change, report "blocked" and say why.' }];
  }
  const present = files.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
  const wanted = task.files.filter(
    ({ path, action }) => action === 'create' && !isPlaceholder(path) && absentFrom(present, path),
  );
  const all = wanted.length > 0 ? (await lab.store.files(work.change.head)).paths : [];
  return wanted
    .filter(({ path }) => absentFrom(all, path))
    .map(({ path }) => ({
      files: [path],
      leave: 'declared',
      text: `The task says to create ${path}, and it is not in the change. An ignored file does not count.`,
    }));
}

/** For the spec reviewer: a list of files is seldom complete, so straying from it blocks nothing. */
export function possibleExtras({ task, files }: Evidence): string[] {
  if (!task || (task.files.every(({ action }) => action === 'read') && !task.verifiesOnly)) return [];
  const extras = files
    .map(({ path }) => path)
    .filter((path) => !taskNames(task, path) && !isGenerated(path) && !isTestFile(path));
  if (extras.length === 0) return [];
  const rest = extras.length > MAX_EXTRAS ? ` and ${extras.length - MAX_EXTRAS} more` : '';
  return [
    `The task does not list these changed files, so they may be extras: ${extras.slice(0, MAX_EXTRAS).join(', ')}${rest}.`,
  ];
}
