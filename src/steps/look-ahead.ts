import { setTimeout as sleep } from 'node:timers/promises';
import type { StepCall, StepInput } from '../model/steps.ts';
import type { StepContext } from './context.ts';
import { tick } from './propose.ts';

/** Lets the turn that this runs beside get started, and does nothing for one that is over at once. */
const HEAD_START_MS = 500;
const REVIEWERS = 2;

/** Runs the suite on the base, and fills the pool. A fault here shows again where the result is really needed. */
export async function lookAhead(
  { gates, pool }: StepContext,
  commit: string,
  { key, signal }: StepCall,
): Promise<null> {
  const owners = Array.from({ length: REVIEWERS }, (_, at) => `${key}/${at}`);
  try {
    await sleep(HEAD_START_MS, undefined, { signal });
    for (const owner of owners) {
      const workspace = await pool.lease('reviewer', owner);
      if (workspace.isNew) await workspace.checkout(commit);
    }
    for (const owner of owners) await pool.release(owner);
    await gates.prefetch(commit, signal);
  } catch {
    for (const owner of owners) await pool.release(owner);
  }
  return null;
}

export async function rehearse(
  context: StepContext,
  { onto, candidates }: StepInput<'rehearse'>,
  signal: AbortSignal,
): Promise<null> {
  const tryOut = async (candidate: (typeof candidates)[number]): Promise<void> => {
    let commit = onto;
    for (const { task, change } of candidate) {
      const merged = await context.store.apply(change, commit);
      if (merged.conflicts.length > 0) return;
      commit = await tick(context, context.tasks.get(task)!, merged.commit);
    }
    await context.gates.prefetch(commit, signal);
  };
  try {
    await sleep(HEAD_START_MS, undefined, { signal });
    for (const candidate of candidates) await tryOut(candidate);
  } catch {
    // The merge queue runs for itself whatever has no result.
  }
  return null;
}
