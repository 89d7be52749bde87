import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { bindGit } from '../git/run-git.ts';
import { remove } from './remove.ts';
import { WorkTree } from './work-tree.ts';

/**
 * Checks out a commit, and fills each submodule with plain files from the user's copy of it, in `source`.
 * A submodule that the user has not initialised, or whose commit they lack, stays empty.
 */
export async function checkoutWithSubmodules(
  tree: WorkTree,
  commit: string,
  { keep, source, store }: { keep: string[]; source: string; store: string },
): Promise<void> {
  await tree.checkout(commit, keep);
  if (!existsSync(join(tree.path, '.gitmodules'))) return;
  for (const [path, pin] of await tree.submodules()) {
    const folder = join(tree.path, path);
    const objects = await objectsWith(pin, join(source, path));
    if (!objects) {
      await remove(folder);
      mkdirSync(folder);
      continue;
    }
    const index = `${tree.index}-${createHash('sha256').update(path).digest('hex').slice(0, 12)}`;
    const inner = new WorkTree(folder, index, { GIT_DIR: store, GIT_OBJECT_DIRECTORY: objects });
    await checkoutWithSubmodules(inner, pin, { keep: [], source: join(source, path), store });
  }
}

async function objectsWith(commit: string, checkout: string): Promise<string | undefined> {
  if (!existsSync(join(checkout, '.git'))) return undefined;
  const query = ['rev-parse', '--path-format=absolute', '--git-path', 'objects', `${commit}^{commit}`];
  const { exitCode, text } = await bindGit({ cwd: checkout })(query, { answers: [128] });
  return exitCode === 0 ? text.split('\n')[0] : undefined;
}
