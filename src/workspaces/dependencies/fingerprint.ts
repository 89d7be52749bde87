import { createHash } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { remove } from '../remove.ts';

// Test runners and bundlers write these on every run.
const RUNNER_CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'];

/**
 * Changes when a file under these paths is written, added or removed, and reads none: a program can put a file's
 * mtime back, but not its ctime. Runners' caches are removed first, so they neither count as an edit nor carry one.
 */
export async function fingerprint(root: string, paths: string[]): Promise<string> {
  const hash = createHash('sha256');
  const visit = (path: string): void => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    hash.update(`${path.slice(root.length)}\0${stats?.mode}\0`);
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) visit(`${path}/${name}`);
    else hash.update(`${stats?.ctimeMs} ${stats?.size} ${stats?.ino}\0`);
  };
  for (const path of paths.map((relative) => join(root, relative))) {
    if (basename(path) === 'node_modules' && lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      await Promise.all(RUNNER_CACHES.map((name) => remove(join(path, name))));
    }
    visit(path);
  }
  return hash.digest('hex');
}
