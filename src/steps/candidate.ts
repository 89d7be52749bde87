import { Pause } from '../model/errors.ts';
import { BUNDLES } from '../model/evidence.ts';
import { type Checked, passed } from '../model/gates.ts';
import type { StepInput } from '../model/steps.ts';
import type { StepContext } from './context.ts';
import { bundleIn } from './evidence.ts';

export async function checkCandidate(
  context: StepContext,
  { task, work, candidate }: StepInput<'checkCandidate'>,
  signal: AbortSignal,
): Promise<Checked> {
  const { gates, tasks, store, branch } = context;
  const check = (head: string): Promise<Checked> =>
    gates.candidate(tasks.get(task), work, { ...candidate, head }, signal);
  const checked = await check(candidate.head);
  if (passed(checked) || !bundleIn(context, candidate)) return checked;

  // No writer may touch a bundle, so sending the task back for one would only use up its rounds.
  if (!passed(await check(await store.overlay(candidate.head, candidate.base, [BUNDLES])))) return checked;
  throw new Pause(
    `Task ${task} passes its checks, but not with its evidence in ${BUNDLES}/. Make them ignore that folder, ` +
      `in greenlit.yaml or in a commit on ${branch}. The same command carries on.`,
  );
}
