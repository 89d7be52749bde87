import type { Change } from '../model/work.ts';
import type { ObjectReader } from './object-reader.ts';
import type { Git } from './run-git.ts';

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** As git writes it: 100644, 100755, 120000 (symlink) or 160000 (submodule). A deleted file has its last mode. */
  mode: string;
  /** Bytes after the change. 0 for a deleted file or a submodule. */
  size: number;
  binary: boolean;
}

export const SUBMODULE_MODE = '160000';

export const DIFF_TREE = [
  'diff-tree',
  '-r',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=none',
];

interface RawEntry extends Pick<ChangedFile, 'path' | 'status' | 'mode'> {
  id: string;
}

/** The leading `--raw -z` records of a diff. */
export function rawEntries(fields: string[]): RawEntry[] {
  const entries: RawEntry[] = [];
  for (let at = 0; fields[at]?.startsWith(':'); at += 2) {
    const [before = '', after = '', , id = '', letter] = (fields[at] ?? '').slice(1).split(' ');
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    entries.push({ path: fields[at + 1] ?? '', status, mode: status === 'deleted' ? before : after, id });
  }
  return entries;
}

export async function listChangedFiles(
  git: Git,
  objects: ObjectReader,
  { base, head }: Change,
): Promise<ChangedFile[]> {
  const { fields } = await git([...DIFF_TREE, '-z', '--raw', '--numstat', base, head]);
  const entries = rawEntries(fields);
  const lineCounts = fields.slice(entries.length * 2);
  const blobs = await Promise.all(
    entries.map(({ id, status, mode }) =>
      status === 'deleted' || mode === SUBMODULE_MODE ? undefined : objects.ask('info', id),
    ),
  );
  return entries.map(({ path, status, mode }, at) => ({
    path,
    status,
    mode,
    size: blobs[at]?.size ?? 0,
    binary: lineCounts[at]?.startsWith('-') === true,
  }));
}
