import { RunRefs } from '../git/run-refs.ts';
import { missingFrom } from '../git/trace-commits.ts';
import { Pause } from '../model/errors.ts';
import { inBundle } from '../model/evidence.ts';
import { passed } from '../model/gates.ts';
import type { Merged, StepInput, StepResult } from '../model/steps.ts';
import { type Change, workspaceOwner } from '../model/work.ts';
import type { StepContext } from './context.ts';
import { keepEvidence } from './evidence.ts';

export async function combine({ store }: StepContext, { onto, changes }: StepInput<'combine'>): Promise<Merged> {
  let merged: Merged = { commit: onto, conflicts: [] };
  for (const change of changes) {
    merged = await store.apply(change, merged.commit);
    if (merged.conflicts.length > 0) break;
  }
  return merged;
}

export async function sameCode({ store, planPath }: StepContext, change: Change): Promise<boolean> {
  return (await store.changedFiles(change)).every(({ path }) => path === planPath || inBundle(path));
}

export async function advance(context: StepContext, { base, head }: Change, signal: AbortSignal): Promise<string> {
  const { repository, store, branch } = context;
  const ref = `refs/heads/${branch}`;
  const [tip, checkout] = await Promise.all([repository.tip(ref), repository.checkedOutAt(ref)]);
  if (tip === head) return head;
  if (tip !== undefined && tip !== base) return adopt(context, { base, head: tip }, signal);
  if (checkout) {
    // Moving a branch under a checkout makes the user's files look like a revert of what landed.
    throw new Pause(`${branch} is checked out at ${checkout}, so nothing can land. Switch to another branch there.`);
  }
  const moved = await store.publish(ref, head, tip ?? null);
  return moved ? head : adopt(context, { base, head: (await repository.tip(ref)) ?? base }, signal);
}

/** The user has moved the branch. The run builds on their commit, as long as it is green. */
async function adopt(context: StepContext, { base, head: tip }: Change, signal: AbortSignal): Promise<string> {
  const { repository, store, gates, name, branch, ledger } = context;
  const moved = `${branch} was moved to ${tip.slice(0, 8)} from outside the run`;
  // Which landings a reset or a rebase has left is settled when a journal begins.
  if ((await missingFrom(repository.withObjectsOf(store.folder), [base], [tip])).size > 0) {
    throw new Pause(`${moved}, and no longer holds ${base.slice(0, 8)}. The same command carries on from there.`);
  }
  await new RunRefs(repository, name).buildOn(tip);
  if (!passed(await gates.suiteAt(tip, signal))) {
    throw new Pause(`${moved}, and the tests fail there. Mend that commit or take it off the branch.`);
  }
  ledger.note({ type: 'notice', message: `${moved}. Work lands on top of that commit.` });
  return tip;
}

export async function shelve(context: StepContext, input: StepInput<'shelve'>): Promise<StepResult<'shelve'>> {
  const { task, work, keep, failure } = input;
  await keepEvidence(context, task, work, failure);
  const refs = new RunRefs(context.repository, context.name);
  const ref = keep ? await refs.shelve(context.store, context.ledger, task, work) : undefined;
  if (!keep) await refs.unshelve(context.ledger, work);
  if (!input.retain) await context.pool.release(workspaceOwner(task, work));
  return { ref };
}
