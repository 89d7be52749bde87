import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { GLOB_PATHSPECS } from '../../git/run-git.ts';
import { EXCLUDE_TOOL_FOLDERS } from '../tool-folders.ts';
import type { WorkTree } from '../work-tree.ts';
import { LOCKFILES, MANIFESTS, type Manifests } from './toolchains.ts';

const PATHSPECS = MANIFESTS.map((glob) => `:(glob)**/${glob}`);

/** The manifests and lockfiles now in the folder, an agent's new ones included. Their text is one character a byte. */
export async function readManifests(tree: WorkTree, omit: string[]): Promise<Manifests> {
  const query = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...EXCLUDE_TOOL_FOLDERS];
  const { fields } = await tree.git([...query, '--', ...PATHSPECS], { env: GLOB_PATHSPECS });
  const paths = fields
    .filter((path) => !omit.some((omitted) => `${path}/`.startsWith(`${omitted}/`)))
    .filter((path) => lstatSync(join(tree.path, path), { throwIfNoEntry: false })?.isFile());
  return new Map(paths.sort().map((path) => [path, readFileSync(join(tree.path, path), 'latin1')]));
}

export function setupKey(manifests: Manifests, commands: string[]): string {
  const runtime = [process.platform, process.arch, process.versions.modules];
  return createHash('sha256')
    .update(JSON.stringify([runtime, commands, [...manifests]]))
    .digest('hex')
    .slice(0, 32);
}

/** Undoes what a set-up did to manifests and lockfiles, since it is no part of any task's work. */
export function restoreManifests(root: string, manifests: Manifests, made: string[]): void {
  for (const path of made.filter(isLockfile)) rmSync(join(root, path), { force: true });
  for (const [path, text] of manifests) {
    const file = join(root, path);
    const isFile = lstatSync(file, { throwIfNoEntry: false })?.isFile();
    if (isFile && readFileSync(file, 'latin1') !== text) writeFileSync(file, text, 'latin1');
  }
}

export function isLockfile(path: string): boolean {
  return LOCKFILES.includes(posix.basename(path));
}
