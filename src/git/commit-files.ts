import { posix } from 'node:path';
import type { ObjectReader } from './object-reader.ts';
import type { Git } from './run-git.ts';

/** The files of one commit, read without a checkout. */
export interface CommitFiles {
  paths: readonly string[];
  read(path: string): Promise<string | undefined>;
}

export async function commitFiles(git: Git, objects: ObjectReader, commit: string): Promise<CommitFiles> {
  const { fields } = await git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]);
  return { paths: fields, read: (path) => readFileAt(objects, commit, path) };
}

/** Undefined for anything but a file of the commit: paths come from agents' reports too. */
export async function readFileAt(objects: ObjectReader, commit: string, path: string): Promise<string | undefined> {
  const normal = posix.normalize(path);
  if (/^\.{0,2}(\/|$)/.test(normal) || normal.includes('\0')) return undefined;
  const found = await objects.ask('contents', `${commit}:${normal}`);
  return found?.type === 'blob' ? found.bytes.toString() : undefined;
}
