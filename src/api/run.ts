import { drive, type Stop } from '../drivers/embedded/drive.ts';
import { replaceFile } from '../git/replace-file.ts';
import { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import { Pause } from '../model/errors.ts';
import type { Recorded, RunEvent } from '../model/events.ts';
import { flagWords, type RunFlags } from '../model/flags.ts';
import { PROFILES, type Profile } from '../model/profiles.ts';
import type { RunRecord } from '../model/fold.ts';
import type { RunStatus } from '../model/status.ts';
import { JOBS_CHANNEL } from '../model/steps.ts';
import { workspaceOwner } from '../model/work.ts';
import { blameFullDisk } from '../process/disk.ts';
import { registerEngine } from '../process/engine.ts';
import { endOrphans } from '../process/orphans.ts';
import { keepMissedEvidence } from '../steps/evidence.ts';
import { createSteps } from '../steps/index.ts';
import { defaultCacheFolder } from '../workspaces/leases.ts';
import type { Course } from './carry-over.ts';
import { inspect, type Inspection, type MadePlan } from './check.ts';
import { requireEarlierParts } from './earlier-parts.ts';
import { follow } from './follow.ts';
import { branchMoved, currentStatus } from './landings.ts';
import { Notifier } from './notifier.ts';
import { type Ask, Questions } from './questions.ts';
import { resume } from './resume.ts';
import { RunFolder } from './run-folder.ts';
import { type Offer, offerSecondAgent } from './second-agent.ts';
import { knownIds } from './selection.ts';
import { type Session, stepContext } from './session.ts';

export interface RunOptions extends RunSettings {
  plan: string;
  /** The plan itself, as from stdin. Then `plan` is not read. */
  planText?: string;
  /** The file name that `planText` is kept under, which also names the run. */
  planName?: string;
  made?: MadePlan;
}

export interface RunSettings extends RunFlags {
  cwd?: string;
  retry?: string[];
  /** Where workspaces are kept. The user's cache folder by default. */
  cacheFolder?: string;
  signal?: AbortSignal;
  /** Called when `greenlit stop` has asked for this run, which then ends as it does on `signal`. */
  onStop?(): void;
  /** Gets this call's events, each with the fold up to and including it, and the folder that its logs are in. */
  onEvent?(event: Recorded, record: RunRecord, folder: string): void;
  ask?: Ask;
  /** Offers a second agent for cross-model review, when one is installed and the user has not decided. */
  offer?: Offer;
}

/** Runs a plan, or carries on with it, until it ends or pauses. Bad input throws before any agent runs. */
export async function run(options: RunOptions): Promise<RunStatus> {
  const { repository, plan, planPath, config, rootFiles, head, notices, survey } = await readiness(options);
  await requireEarlierParts(repository, plan, head);
  const course: Course = {
    plan,
    config: withFlags(config, options),
    rootFiles,
    selection: { only: knownIds('only', options.only, plan), skip: knownIds('skip', options.skip, plan) },
    retry: knownIds('retry', options.retry, plan),
  };

  const stopRequest = new AbortController();
  stopRequest.signal.addEventListener('abort', () => options.onStop?.());
  const signal = AbortSignal.any([stopRequest.signal, options.signal ?? []].flat());
  const closers: (() => void)[] = [];
  try {
    // Kept as a file, so that the run can be carried on without piping it in again.
    if (options.planText !== undefined) replaceFile(planPath, options.planText);
    const folder = await RunFolder.forPlan(repository, planPath, plan);
    closers.unshift(folder.occupy());
    await endOrphans(folder.path);
    closers.unshift(await registerEngine(folder.path, () => stopRequest.abort()));
    const store = await Store.open(repository, folder.store);
    const journal = folder.openJournal();
    const questions = new Questions(options.ask, journal);
    closers.unshift(
      () => questions.close(),
      () => journal.close(),
    );

    const notifier = new Notifier(config.notify, repository.root, (message) =>
      journal.note({ type: 'notice', message }),
    );
    const { record, catchUp } = follow(journal, 0, (event, folded) => {
      options.onEvent?.(event, folded, folder.path);
      if (!signal.aborted) notifier.follow(event, folded);
      questions.follow(event);
    });
    const session = {
      repository,
      survey,
      store,
      folder,
      planPath,
      journal,
      record,
      catchUp,
      cacheFolder: options.cacheFolder,
    };
    await work(session, course, {
      head,
      flags: flagWords(options),
      notices,
      questions,
      signal,
    }).finally(() => notifier.finish().then(catchUp));
    return await currentStatus(folder, record, false);
  } catch (error) {
    throw blameFullDisk(error, [repository.gitDir, options.cacheFolder ?? defaultCacheFolder()]);
  } finally {
    for (const close of closers) close();
  }
}

async function readiness(options: RunOptions): Promise<Required<Inspection>> {
  const found = (await inspect(options)) as Required<Inspection>;
  if (found.problems[0]) throw found.problems[0];
  const answer = options.offer && (await offerSecondAgent(found.config, found.repository, options.offer));
  return answer ? readiness(options) : found;
}

export function withFlags(config: Config, { jobs, budgetUsd, budgetTokens, acceptFailures }: RunFlags): Config {
  return {
    ...config,
    acceptFailures: acceptFailures ?? config.acceptFailures,
    jobs: jobs ?? config.jobs,
    limits: {
      ...config.limits,
      budgetUsd: budgetUsd ?? config.limits.budgetUsd,
      budgetTokens: budgetTokens ?? config.limits.budgetTokens,
    },
  };
}

interface Occasion {
  head: string;
  flags: string[];
  notices: string[];
  questions: Questions;
  signal: AbortSignal;
}

async function work(
  session: Session,
  course: Course,
  { head, flags, notices, questions, signal }: Occasion,
): Promise<void> {
  const { journal, record, catchUp } = session;
  const { pin, execution, ...resumed } = await resume(session, course, head);
  const context = await stepContext(session, pin, course.config);
  journal.note({ type: 'started', flags });
  for (const message of [...notices, ...resumed.notices]) journal.note({ type: 'notice', message });
  journal.send(JOBS_CHANNEL, String(course.config.jobs));
  catchUp();
  const units = (): RunRecord['integration'][] => [...record.tasks.values(), record.integration];
  for (const { id, question } of units()) if (question !== undefined) questions.put(id, question);

  const { team }: Profile = PROFILES[pin.input.profile];
  // In a team, the integration review may call a coder back to its conversation, which is tied to its workspace.
  const onCall = (state: string): boolean => Boolean(team) && state === 'landed' && !record.integration.settled;
  const releaseIdleWorkspaces = (): Promise<void> =>
    context.pool.releaseAllBut([
      ...units().flatMap(({ id, work, settled }) =>
        work && (!settled || onCall(settled.state)) ? [workspaceOwner(id, work)] : [],
      ),
      ...execution.requests.keys(),
    ]);
  await releaseIdleWorkspaces();
  await keepMissedEvidence(context);
  const awaitsPerson = (): boolean => questions.worthWaitingFor;
  const stop = await drive(execution, {
    journal,
    steps: createSteps(context),
    signal,
    onProgress: catchUp,
    awaitsPerson,
  });
  await releaseIdleWorkspaces();

  const moved = 'result' in stop && stop.result === 'passed' && (await branchMoved(session.folder, record));
  journal.note(moved ? { type: 'ended', state: 'paused', reason: moved } : ending(stop));
  catchUp();
  const fault = 'faults' in stop ? stop.faults.find((error) => !(error instanceof Pause)) : undefined;
  if (fault) throw fault;
}

function ending(stop: Stop<'passed' | 'failed'>): RunEvent {
  if ('result' in stop) return { type: 'ended', state: stop.result };
  if ('interrupted' in stop) return { type: 'ended', state: 'paused', reason: 'The run was stopped.' };
  const reasons = new Set(stop.faults.map((error) => (error as Error).message));
  return { type: 'ended', state: 'paused', reason: [...reasons].join('\n') || 'A question needs your answer.' };
}
