import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { researchPolicy } from '../../config/research.ts';
import { Journal } from '../../drivers/embedded/journal.ts';
import { replaceFile } from '../../git/replace-file.ts';
import { Store } from '../../git/store.ts';
import { describeSpend } from '../../model/describe-run.ts';
import { GreenlitError, Pause } from '../../model/errors.ts';
import type { Recorded } from '../../model/events.ts';
import type { RunRecord } from '../../model/fold.ts';
import { PLANNER } from '../../model/plan.ts';
import { taskFolder } from '../../model/paths.ts';
import type { SpendStatus } from '../../model/status.ts';
import { registerEngine } from '../../process/engine.ts';
import { endOrphans } from '../../process/orphans.ts';
import { draftPlan, openAssumptions, type Person } from '../../steps/planning/draft.ts';
import { investigate } from '../../steps/planning/investigate.ts';
import { follow } from '../follow.ts';
import { type RunOptions, withFlags } from '../run.ts';
import { equip } from '../session.ts';
import { PlanningFolder } from './folder.ts';
import { defaultPlanPath, requireFree, writePlanFile } from './plan-file.ts';
import { readiness } from './readiness.ts';

export interface PlanOptions extends Pick<
  RunOptions,
  'cwd' | 'agent' | 'budgetUsd' | 'budgetTokens' | 'cacheFolder' | 'signal' | 'onStop'
> {
  goal: string;
  /** The file to write. By default, a new one in docs/plans. */
  out?: string;
  person?: Person;
  onEvent?(event: Recorded, record: RunRecord): void;
}

type Outcome =
  | {
      state: 'written';
      path: string;
      tasks: number;
      approved: boolean;
      assumptions: { id: string; text: string; tasks: string[] }[];
    }
  | { state: 'paused' | 'failed'; reason: string };

export type Planned = Outcome & SpendStatus & { transcripts: string };

/** Turns a goal into a plan file, or carries on doing so. It writes that one new file, and runs nothing. */
export async function plan(options: PlanOptions): Promise<Planned> {
  const { cwd = process.cwd(), cacheFolder } = options;
  const goal = options.goal.trim();
  if (!goal)
    throw new GreenlitError('usage', 'The goal is empty.', {
      hint: 'Say what you want: greenlit plan "Add a CSV export"',
    });
  const out = options.out === undefined ? undefined : resolve(cwd, options.out);
  if (out) requireFree(out);
  const { repository, head, rootFiles, survey, uncommitted, ...found } = await readiness(cwd, options.agent);
  const { root } = repository;
  const config = withFlags(found.config, options);
  const { policy, notices } = researchPolicy(config, rootFiles.researchPolicy);

  const folder = PlanningFolder.forGoal(repository, goal);
  const release = folder.lock();
  if (!release) {
    throw new GreenlitError('already-running', 'This goal is already being planned.', {
      hint: 'Wait for that, or end it with `greenlit stop`.',
    });
  }
  const closers = [release];
  const stopRequest = new AbortController();
  stopRequest.signal.addEventListener('abort', () => options.onStop?.());
  const signal = AbortSignal.any([stopRequest.signal, options.signal ?? []].flat());
  try {
    await endOrphans(folder.path);
    closers.unshift(await registerEngine(folder.path, () => stopRequest.abort()));
    const store = await Store.open(repository, join(folder.path, 'store'));
    const journal = new Journal(join(folder.path, 'journal.db'));
    closers.unshift(() => journal.close());
    const commit = begin(folder, journal, head);
    const { record, catchUp } = follow(journal, journal.pinned<Pin>()!.after, options.onEvent);
    const session = { repository, store, folder, journal, record, catchUp, survey, cacheFolder };
    const context = { ...(await equip(session, config, rootFiles)), config, store, goal, commit, policy, signal };
    const older =
      commit === head ? [] : [`HEAD has moved. Planning carries on from ${commit.slice(0, 7)}, where it began.`];
    const left = uncommitted.length > 0 ? ['Planning reads the committed code, without your uncommitted changes.'] : [];
    for (const message of [...(survey.complete ? [] : survey.notices), ...notices, ...older, ...left])
      context.ledger.note({ type: 'notice', message });

    const work = async (): Promise<Outcome> => {
      const drafted = await draftPlan(context, await investigate(context, repository.emptyTree), options.person);
      await context.pool.releaseAllBut([]);
      if ('failed' in drafted) return { state: 'failed', reason: drafted.failed };
      const { text, draft, approved } = drafted;
      const path = writePlanFile(out ?? defaultPlanPath(root, draft.title), text);
      rmSync(folder.unfinishedFile);
      const assumptions = openAssumptions(draft).map(({ id, text: said, tasks }) => ({ id, text: said, tasks }));
      return { state: 'written', path, tasks: draft.tasks.length, approved, assumptions };
    };
    const outcome = await work().catch((error: unknown): Outcome => {
      if (signal.aborted) return { state: 'paused', reason: 'Planning was stopped.' };
      if (error instanceof Pause) return { state: 'paused', reason: error.message };
      throw error;
    });
    return { ...outcome, ...describeSpend(record.spend), transcripts: join(folder.path, taskFolder(PLANNER)) };
  } finally {
    for (const close of closers) close();
  }
}

/** The budget counts the turns after this event. */
interface Pin {
  after: number;
}

/** Planning that was cut short keeps its commit and its spend. */
function begin({ unfinishedFile }: PlanningFolder, journal: Journal, head: string): string {
  if (existsSync(unfinishedFile)) {
    journal.note({ type: 'started', flags: [] });
    return readFileSync(unfinishedFile, 'utf8');
  }
  journal.beginEpoch({ after: journal.events().at(-1)?.seq ?? 0 } satisfies Pin, { type: 'started', flags: [] });
  replaceFile(unfinishedFile, head);
  return head;
}
