import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Git } from '../git/run-git.ts';

/** A bundle's contents, by path inside it. */
export type Files = Map<string, Buffer>;

/** In the format of `sha256sum`, so that it can be checked without greenlit. */
export const SUMS = 'SHA256SUMS';

export const sha256 = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

const sumLines = (files: Files): string[] =>
  [...files.keys()]
    .filter((path) => path !== SUMS)
    .sort()
    .map((path) => `${sha256(files.get(path)!)}  ${path}\n`);

export const withSums = (files: Files): Files => new Map([...files, [SUMS, Buffer.from(sumLines(files).join(''))]]);

export const sealOf = (files: Files): string => sha256(files.get(SUMS) ?? '');

/** How the files differ from their own list of hashes. */
export function damageTo(files: Files): string[] {
  const sums = files.get(SUMS)?.toString();
  if (sums === undefined) return [files.size === 0 ? 'Its files are gone.' : `${SUMS} was removed.`];
  if (sums === sumLines(files).join('')) return [];
  const listed = new Map([...sums.matchAll(/^(\w{64}) {2}(.+)$/gm)].map(([, hash, path]) => [path!, hash]));
  const damage = [...new Set([...listed.keys(), ...files.keys()])].flatMap((path) => {
    if (path === SUMS) return [];
    if (!files.has(path)) return [`${path} was removed.`];
    if (!listed.has(path)) return [`${path} was added.`];
    return sha256(files.get(path)!) === listed.get(path) ? [] : [`${path} does not match its hash.`];
  });
  return damage.length > 0 ? damage : [`${SUMS} was edited.`];
}

/** A link or a device counts as an empty file, so that nothing outside the folder is read. */
export function readFolder(folder: string, prefix = ''): Files {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return new Map(
    entries.flatMap((entry): [string, Buffer][] => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return [...readFolder(path, `${prefix}${entry.name}/`)];
      return [[prefix + entry.name, entry.isFile() ? readFileSync(path) : Buffer.alloc(0)]];
    }),
  );
}

export async function readCommitted(git: Git, commit: string, folder: string): Promise<Files> {
  const { fields } = await git(['ls-tree', '-r', '-z', '--full-tree', commit, '--', `${folder}/`]);
  const files: Files = new Map();
  for (const field of fields) {
    const [, type, id = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(field)!;
    const content = type === 'blob' ? (await git(['cat-file', 'blob', id])).bytes : Buffer.alloc(0);
    files.set(path.slice(folder.length + 1), content);
  }
  return files;
}

/** The folder arrives whole or not at all. One that exists is left as it is. */
export function writeFolder(folder: string, files: Files): void {
  if (existsSync(folder)) return;
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(folder), '.draft-'));
  const draft = join(scratch, 'bundle');
  try {
    for (const [path, content] of files) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), content);
    }
    renameSync(draft, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
