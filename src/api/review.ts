import { join, relative, resolve } from 'node:path';
import { HOW_TO_DECLARE } from '../gates/integrity/index.ts';
import { defaultBranchRefs, listCommits, mergeBase } from '../git/history.ts';
import { Repository } from '../git/repository.ts';
import { RunRefs } from '../git/run-refs.ts';
import { withoutTrailers } from '../git/trailers.ts';
import { checkoutReader, type ReadText } from '../config/checkout.ts';
import { isReview, reviewedGates } from '../model/describe-run.ts';
import { GreenlitError } from '../model/errors.ts';
import type { ReviewStatus } from '../model/status.ts';
import type { Change } from '../model/work.ts';
import { planOfCommits, taskFromMessages } from '../plans/lanes/commits-as-tasks.ts';
import { digest } from '../process/digest.ts';
import { removeRun } from './clean.ts';
import { RunFolder } from './run-folder.ts';
import { run, type RunSettings } from './run.ts';

export interface ReviewOptions extends RunSettings {
  /** The default branch by default. The review starts where HEAD left it. */
  base?: string | undefined;
}

/** Puts the commits of the current branch through the gates and reviews, with no writer and no landing. */
export async function review({ base: given, ...settings }: ReviewOptions): Promise<ReviewStatus> {
  const repository = await Repository.open(settings.cwd ?? process.cwd());
  const head = await repository.head();
  const change = { base: await findBase(repository, head, given), head };
  const commits = await listCommits(repository, [head, `^${change.base}`]);
  const messages = commits.map(({ message }) => withoutTrailers(message));
  const plan = planOfCommits({
    title: `Review of ${change.base.slice(0, 7)}..${head.slice(0, 7)}`,
    invocation: ['review', ...(given === undefined ? [] : [given])],
    judgeOnly: true,
    tasks: [taskFromMessages('branch', change, messages)],
  });
  await forgetEndedReviews(repository);
  const path = join(repository.gitDir, 'greenlit', 'plans', digest(change), 'review');
  const made = { plan, start: change.base, read: await untouchedBy(repository, change) };
  const status = await run({ ...settings, plan: path, made });
  await new RunRefs(repository, status.name).deleteAll();

  const { name, state, reason, costUsd, turns, unpricedTurns, inputTokens, outputTokens, tasks } = status;
  const folder = new RunFolder(repository, name);
  const findings = folder
    .events()
    .flatMap((event) =>
      event.type === 'reviewed' ? event.report.findings.map((each) => ({ ...each, from: event.role })) : [],
    );
  return {
    name,
    state,
    reason: reason ?? tasks[0]!.reason,
    ...change,
    gates: reviewedGates(status).map((gate) => ({ ...gate, detail: gate.detail?.replace(HOW_TO_DECLARE, '').trim() })),
    findings,
    disputes: folder.read().tasks.get(tasks[0]!.id)!.work?.disputes ?? [],
    uncommitted: await repository.uncommittedPaths(),
    costUsd,
    turns,
    unpricedTurns,
    inputTokens,
    outputTokens,
  };
}

async function findBase(repository: Repository, head: string, given: string | undefined): Promise<string> {
  const refuse = (message: string): GreenlitError =>
    new GreenlitError('bad-branch', message, { hint: 'Name what the work started from: greenlit review <base>' });
  const others =
    given === undefined
      ? await defaultBranchRefs(repository)
      : [await repository.tip(given)].filter((tip) => tip !== undefined);
  if (others.length === 0) {
    throw refuse(
      given === undefined
        ? 'There is no default branch to compare this one with.'
        : `There is no branch or commit ${given}.`,
    );
  }
  const base = await mergeBase(repository, head, others);
  const named = given ?? 'the default branch';
  if (base === undefined) throw refuse(`HEAD shares no history with ${named}.`);
  if (base === head) throw refuse(`HEAD has no commit that ${named} lacks, so there is nothing to review.`);
  return base;
}

/** The checkout is the branch under review. So a file of settings that the branch changes is read as it was before. */
async function untouchedBy(repository: Repository, change: Change): Promise<ReadText> {
  const { root, git } = repository;
  const [{ fields }, before] = await Promise.all([
    git(['diff-tree', '-r', '-z', '--name-only', change.base, change.head]),
    repository.files(change.base),
  ]);
  const changed = new Set(fields);
  return (file) => {
    const path = relative(root, resolve(root, file));
    return changed.has(path) ? before.read(path) : checkoutReader(root)(file);
  };
}

/** A review that has ended has nothing to carry on, and a gate may have failed for a reason outside the commit. */
async function forgetEndedReviews(repository: Repository): Promise<void> {
  for (const folder of RunFolder.all(repository).filter(({ name }) => name.startsWith('review'))) {
    const release = folder.lock();
    if (!release) continue;
    try {
      const { heading, state } = folder.read();
      if (isReview(heading) && (state === 'passed' || state === 'failed')) await removeRun(folder);
    } finally {
      release();
    }
  }
}
