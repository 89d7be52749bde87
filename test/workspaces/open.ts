import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Supervisor } from '../../src/process/supervisor.ts';
import { WorkspacePool } from '../../src/workspaces/pool.ts';
import { openStore } from '../git/open.ts';

export const read = (workspace, path) => readFileSync(join(workspace.path, path), 'utf8');

/** Opening it again is what a resumed run does. */
export async function openPool({ root, scratch, base }, { run = 'plan', ...options } = {}) {
  const { repository, store } = await openStore(root, run);
  const supervisor = new Supervisor(join(scratch, 'processes'));
  const cacheFolder = join(scratch, 'cache');
  const pool = new WorkspacePool({
    repository,
    store,
    supervisor,
    run,
    copy: [],
    timeoutMs: 120_000,
    cacheFolder,
    ...options,
  });
  const commands = [];
  return {
    pool,
    store,
    cacheFolder,
    /** The set-up commands that have run. */
    commands,
    prepare: (workspace) =>
      workspace.prepare(new AbortController().signal, (line) => line.startsWith('$ ') && commands.push(line.slice(2))),
    async checkedOut(kind, owner, commit = base) {
      const workspace = await pool.lease(kind, owner);
      await workspace.checkout(commit);
      return workspace;
    },
    /** What a snapshot would change. */
    async changes(workspace, parent = base) {
      const files = await store.changedFiles({ base: parent, head: await workspace.snapshot(parent) });
      return files.map(({ status, path }) => `${status} ${path}`);
    },
  };
}
