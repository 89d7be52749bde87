import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository.ts';
import type { Git } from './run-git.ts';

const LOCK_WAIT_MS = 2000;

/** Copies what `commit` needs and the user's repository lacks. `known` is a commit that it has, where the walk stops. */
export async function copyObjects(store: Git, repository: Repository, commit: string, known?: string): Promise<void> {
  // A partial clone lacks the files of its history, so the walk must also stop at whatever a run has built on.
  const bases = ['rev-list', '--no-walk', '--ignore-missing', 'HEAD', '--glob=refs/greenlit', '--'];
  const stops = known ?? (await repository.git(bases)).text;
  const input = `${commit}\n--not\n${stops}\n`;
  const pack = await store(['pack-objects', '--revs', '--local', '--window=0', '--stdout', '--quiet'], { input });
  await repository.git(['unpack-objects', '-q'], { input: pack.bytes });
}

/** See `Store.publish`. */
export async function moveRef(
  repository: Repository,
  ref: string,
  commit: string,
  expected?: string | null,
): Promise<boolean> {
  const wait = ['-c', `core.filesRefLockTimeout=${LOCK_WAIT_MS}`];
  const old = expected === undefined ? [] : [expected ?? ''];
  try {
    await repository.git([...wait, 'update-ref', '--no-deref', '-m', 'greenlit', ref, commit, ...old]);
    return true;
  } catch (error) {
    const tip = await repository.tip(ref);
    if (tip === commit) return true;
    if (expected !== undefined && (tip ?? null) !== expected) return false;
    // A live git holds a ref's lock for milliseconds. One that outlasted the wait was left by a killed run.
    const lock = join(repository.gitDir, `${ref}.lock`);
    if (!existsSync(lock)) throw error;
    rmSync(lock, { force: true });
    return moveRef(repository, ref, commit, expected);
  }
}
