import { listCommits } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { readClaim } from '../git/trailers.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { some } from '../plans/dialects/reading.ts';

/** A lane's needs in earlier parts are not in its graph, so it starts only from a commit that has them. */
export async function requireEarlierParts(repository: Repository, { lane, source }: Plan, head: string): Promise<void> {
  if (!lane?.after.length) return;
  const commits = await listCommits(repository, ['--fixed-strings', `--grep=Greenlit-Plan: ${source}`, head]);
  const present = new Set(commits.flatMap(({ message }) => readClaim(message).tasks));
  const missing = lane.after.filter((id) => !present.has(id));
  if (missing.length === 0) return;
  throw new GreenlitError('out-of-order', `${lane.name} runs after task ${some(missing)}, which HEAD does not have.`, {
    hint: 'Run and merge the earlier parts, in the order that `greenlit handoff` gave. If that work came in another way, take its id out of "after" in this plan.',
  });
}
