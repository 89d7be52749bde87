import { posix } from 'node:path';
import type { Git } from './run-git.ts';

/** The files of one commit, read without a checkout. */
export interface CommitFiles {
  paths: readonly string[];
  read(path: string): Promise<string | undefined>;
}

export async function commitFiles(git: Git, commit: string): Promise<CommitFiles> {
  const { fields } = await git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]);
  const known = new Set(fields);
  return {
    paths: fields,
    read: async (path) => (known.has(posix.normalize(path)) ? readFileAt(git, commit, path) : undefined),
  };
}

/** Undefined for anything but a file of the commit: paths come from agents' reports too. */
export async function readFileAt(git: Git, commit: string, path: string): Promise<string | undefined> {
  const normal = posix.normalize(path);
  if (/^\.{0,2}(\/|$)/.test(normal) || normal.includes('\0')) return undefined;
  const { text } = await git(['cat-file', '--batch=%(objecttype)', '-z'], { input: `${commit}:${normal}\0` });
  return text.startsWith('blob\n') ? text.slice('blob\n'.length) : undefined;
}
