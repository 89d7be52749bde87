import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { Store } from '../../src/git/store.ts';
import { scratchRepository } from '../support/scratch.ts';

/** A scratch repository whose home folder is this process's too, so that the machine's git settings play no part. */
export function isolatedRepository(files = {}) {
  const scratch = scratchRepository(files);
  for (const name of Object.keys(process.env)) if (/^(GIT_|XDG_|EMAIL$)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', scratch.env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  return scratch;
}

export async function openStore(root, run = 'plan') {
  const repository = await Repository.open(root);
  return { repository, store: await Store.open(repository, join(repository.gitDir, 'greenlit/runs', run, 'store')) };
}
