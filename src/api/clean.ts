import { mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { containmentFolder } from '../containment/index.ts';
import { Repository } from '../git/repository.ts';
import { RunRefs } from '../git/run-refs.ts';
import { isFinished } from '../model/run-input.ts';
import type { Cleaned } from '../model/status.ts';
import { endOrphans } from '../process/orphans.ts';
import { defaultCacheFolder, Leases } from '../workspaces/leases.ts';
import { remove } from '../workspaces/remove.ts';
import { type Claimant, sweepWorkspaces } from '../workspaces/sweep.ts';
import { currentStatus } from './landings.ts';
import { PlanningFolder } from './planning/folder.ts';
import { RunFolder } from './run-folder.ts';

export interface CleanOptions {
  cwd?: string;
  /** Leave every other run alone. */
  run?: string;
  /** Also remove unfinished runs, and with them the only copy of their unlanded work. */
  force?: boolean;
  cacheFolder?: string;
}

/** Removes finished runs and idle workspaces. It never touches a live run or a branch. */
export async function clean({ cwd = process.cwd(), run, force, cacheFolder }: CleanOptions = {}): Promise<Cleaned> {
  const repository = await Repository.open(cwd);
  const only = run === undefined ? undefined : await RunFolder.select({ cwd, run });
  const runs: Cleaned['runs'] = [];
  for (const folder of RunFolder.all(repository)) {
    const { name } = folder;
    const chosen = !only || only.name === name;
    const release = folder.lock();
    if (!release) {
      if (chosen) runs.push({ name, removed: false, live: true, holds: [] });
      continue;
    }
    try {
      // Another run's orphans too, because the workspaces that they run in are about to go.
      await endOrphans(folder.path);
      if (!chosen) continue;
      const holds = await worthKeeping(folder);
      const removed = force === true || holds.length === 0;
      if (removed) await removeRun(folder);
      runs.push({ name, removed, live: false, holds });
    } finally {
      release();
    }
  }
  if (!only) for (const folder of PlanningFolder.all(repository)) await folder.tidy(force === true);
  const users = (): Claimant[] => [...RunFolder.all(repository), ...PlanningFolder.all(repository)];
  const workspaces = await sweepWorkspaces(new Leases(repository, cacheFolder), users);
  if (!users().some(({ live }) => live))
    await remove(containmentFolder(cacheFolder ?? defaultCacheFolder(), repository));
  return { runs, workspaces };
}

/** What would be lost with the run. */
async function worthKeeping(folder: RunFolder): Promise<string[]> {
  const record = folder.read();
  const status = await currentStatus(folder, record, false);
  const open = [...record.tasks.values(), record.integration].filter(({ settled }) => !isFinished(settled));
  const begun = open.filter(({ work }) => work).map(({ id }) => (record.tasks.has(id) ? `task ${id}` : 'integration'));
  const refs = await new RunRefs(folder.repository, folder.name).shelved();
  const unfinished = status.state !== 'passed' || status.tasks.some(({ leftOut }) => leftOut);
  return [
    ...(begun.length > 0 ? [`unlanded work on ${begun.join(', ')}`] : []),
    ...refs.map((ref) => `the work at ${ref}`),
    ...(unfinished && record.commits > 0 ? ['the progress of a plan that is not finished'] : []),
  ];
}

export async function removeRun({ repository, name, path }: RunFolder): Promise<void> {
  await new RunRefs(repository, name).deleteAll();
  // Moved away first, so that no later run of that name can find half of it.
  const bin = mkdtempSync(join(repository.gitDir, 'greenlit', 'removed-'));
  renameSync(path, join(bin, name));
  await remove(bin);
}
