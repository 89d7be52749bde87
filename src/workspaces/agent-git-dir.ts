import { appendFileSync, cpSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BRANCH, contentSettings, writeGitDir } from '../git/git-dir.ts';
import { replaceFile } from '../git/replace-file.ts';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import { TOOL_FOLDERS } from './tool-folders.ts';
import type { WorkTree } from './work-tree.ts';

const REFUSE_PUSH = '#!/bin/sh\necho "greenlit: a workspace cannot push" >&2\nexit 1\n';

/** Gives the folder a new `.git` at `commit`, for the git commands of agents and tests. The engine runs no git in it. */
export async function writeAgentGitDir(
  tree: WorkTree,
  commit: string,
  repository: Repository,
  store: Store,
): Promise<void> {
  const folder = join(tree.path, '.git');
  writeGitDir(folder, {
    repository,
    lender: store.folder,
    settings: [
      ...contentSettings(store.userSettings),
      ...store.userSettings.filter(([key]) => key === 'user.name' || key === 'user.email'),
      ['core.bare', 'false'],
      ['core.fsmonitor', 'false'],
      ['core.hookspath', join(folder, 'hooks')],
      ['commit.gpgsign', 'false'],
      // The empty prefix matches every address and path.
      ['url.greenlit-never-pushes://.pushinsteadof', ''],
    ],
  });
  // A `pushurl`, or a longer prefix in the user's global settings, gets past the rewrite above.
  replaceFile(join(folder, 'hooks/pre-push'), REFUSE_PUSH, 0o755);
  replaceFile(join(folder, BRANCH), `${commit}\n`);
  mkdirSync(join(folder, 'info'), { recursive: true });
  appendFileSync(join(folder, 'info/exclude'), `\n${TOOL_FOLDERS.join('\n')}\n`);
  // git goes by the index's own time to tell which files may have changed within the same second.
  cpSync(tree.index, join(folder, 'index'), { preserveTimestamps: true });
}

/** Whether HEAD is still where `writeAgentGitDir` put it. */
export async function isAt(tree: WorkTree, commit: string): Promise<boolean> {
  const read = (name: string): Promise<string> => readFile(join(tree.path, '.git', name), 'utf8').catch(() => '');
  const [head, branch] = await Promise.all([read('HEAD'), read(BRANCH)]);
  return head.trim() === `ref: ${BRANCH}` && branch.trim() === commit;
}
