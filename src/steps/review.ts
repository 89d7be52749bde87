import { checkClaims, type Citable } from '../gates/citations.ts';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import type { ReviewReport } from '../model/reports.ts';
import type { ReviewInput, ReviewResult, StepCall } from '../model/steps.ts';
import type { Change } from '../model/work.ts';
import { bullets, heading, paragraphs, type Prompt } from '../roles/prompt.ts';
import { type Reading, REVIEW_REPORT } from '../roles/reports.ts';
import { askForEvidence, needsEvidence, owesCriteria, reviewerPrompt } from '../roles/reviewer.ts';
import type { Workspace } from '../workspaces/pool.ts';
import type { StepContext } from './context.ts';
import { handOff } from './hand-off.ts';
import { prepareDiff } from './prepared-diff.ts';
import { sit, type SittingResult } from './sitting.ts';

interface Hearing {
  context: StepContext;
  input: ReviewInput;
  workspace: Workspace;
  /** From the version that this reviewer last saw, moved onto the same base, to this one. */
  since: Change | undefined;
  call: StepCall;
}

export async function review(context: StepContext, input: ReviewInput, call: StepCall): Promise<ReviewResult> {
  const { store, pool } = context;
  const { earlier, change } = input;
  const since = earlier && { base: (await store.apply(earlier.change, change.base)).commit, head: change.head };
  const workspace = await pool.lease('reviewer', call.key);
  // After a fault the lease is kept: the conversation, and any edit that must void its report, are tied to the folder.
  const result = await getReport({ context, input, workspace, since, call });
  await pool.release(call.key);
  if (!('report' in result)) return result;
  const changed = since ? await store.changedFiles(since) : [];
  const cited = new Set(result.report.findings.map(({ file }) => file));
  return { ...result, touched: changed.map(({ path }) => path).filter((path) => cited.has(path)) };
}

async function getReport(hearing: Hearing): Promise<SittingResult<ReviewReport>> {
  const { context, input, workspace, call } = hearing;
  const { task, role } = input;
  const title = heading(role, 'review', context.tasks.get(task));
  const deadline = role === 'cross-reviewer' ? Date.now() + context.config.limits.crossTimeoutMs : undefined;
  const result = await sit(context, {
    key: call.key,
    title,
    workspace,
    commit: input.change.head,
    turn: {
      task,
      role,
      assignment: addedReviewer(context, input),
      schema: REVIEW_REPORT.schema,
      signal: call.signal,
      deadline,
    },
    prompt: () => setUp(hearing),
    read: (raw) => read(hearing, raw),
    askFurther: (report) =>
      !input.preFlight && report.findings.some(needsEvidence) ? askForEvidence(title, report) : undefined,
  });
  return 'aborted' in result ? { aborted: `The ${role} cannot judge this (${result.aborted})` } : result;
}

const addedReviewer = ({ config }: StepContext, { lens }: ReviewInput): Config['reviewers'][string] | undefined =>
  typeof lens === 'object' ? config.reviewers[lens.added] : undefined;

async function setUp({ context, input, workspace, since }: Hearing): Promise<Prompt> {
  const { store, tasks, background } = context;
  // On the whole branch, the plan differs by the engine's own ticks.
  const ticked = input.branch && context.planPath;
  const [diff, diffSince] = await Promise.all([
    prepareDiff(store, input.change, workspace.path, 'change', ticked),
    since && prepareDiff(store, since, workspace.path, 'since', ticked),
  ]);
  const purpose = input.branch
    ? paragraphs(
        'The branch holds these tasks:',
        bullets(input.branch.tasks.map((id) => `Task ${id}: ${tasks.get(id)?.title}`)),
      )
    : paragraphs(
        'This change must mend what the review of the whole branch found, and do nothing else:',
        bullets(input.purpose ?? []),
      );
  const active = input.preFlight?.active.map(
    (id) =>
      `Task ${id}: ${tasks.get(id)?.title} (${tasks
        .get(id)
        ?.files.map(({ path }) => path)
        .join(', ')})`,
  );
  const { strictness } = context.config;
  return reviewerPrompt({
    background,
    input,
    strictness,
    active,
    addedDuty: addedReviewer(context, input)?.prompt,
    task: tasks.get(input.task),
    purpose,
    handOff: await handOff(context, {
      commit: input.change.head,
      paths: tasks.get(input.task)?.files.map(({ path }) => path) ?? [],
      inDiff: (await store.changedFiles(input.change)).map(({ path }) => path),
    }),
    diff,
    diffSince,
  });
}

async function read({ context: { store, config }, input }: Hearing, raw: unknown): Promise<Reading<ReviewReport>> {
  const reading = REVIEW_REPORT.read(raw);
  if (!('report' in reading)) return reading;
  const files = await citableFiles(store, input.change);
  return checkClaims(reading.report, {
    owesCriteria: owesCriteria(input.role),
    strictness: config.strictness,
    files,
  });
}

export async function citableFiles(store: Store, change: Change): Promise<Citable> {
  const { base, head } = change;
  const [{ paths }, changed] = await Promise.all([store.files(head), store.changedFiles(change)]);
  // A file that the change deletes can only be cited as it was.
  const deleted = new Set(changed.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  return { paths: [...paths, ...deleted], read: (path) => store.read(deleted.has(path) ? base : head, path) };
}
