import { complete } from '../drivers/embedded/drive.ts';
import type { Execution } from '../drivers/embedded/execution.ts';
import type { StepInput } from '../model/steps.ts';
import type { Session } from './session.ts';

/** An engine that died between moving the branch and journalling it left a commit that a new journal would not know. */
export async function recordLanding(session: Session, execution: Execution<unknown>): Promise<void> {
  const { repository, folder, journal } = session;
  const request = [...execution.requests.values()].find(({ step }) => step?.name === 'advance');
  if (!request) return;
  const { head } = request.step!.input as StepInput<'advance'>;
  const isAncestor = ['merge-base', '--is-ancestor', head, `refs/heads/${folder.branch}`];
  // git exits with 128 when the repository has no such commit or branch yet.
  if ((await repository.git(isAncestor, { answers: [1, 128] })).exitCode !== 0) return;
  // Dated as it happened, so that the time in which nothing ran is not counted.
  const { at } = journal.events().at(-1)!;
  const entries = await complete(execution, request.key, JSON.stringify(head));
  journal.append(entries.map((entry) => ({ ...entry, at })));
  session.catchUp();
}
