import { checkClaims } from '../gates/citations.ts';
import type { Config } from '../model/config.ts';
import type { ReviewReport } from '../model/reports.ts';
import type { ReviewInput, ReviewResult, StepCall } from '../model/steps.ts';
import type { Change } from '../model/work.ts';
import { askAgain, bullets, heading, paragraphs, type Prompt } from '../roles/prompt.ts';
import { MAX_REPORTS, type Reading, REVIEW_REPORT } from '../roles/reports.ts';
import { afterViolation, askForEvidence, needsEvidence, reviewerPrompt, REVIEWERS } from '../roles/reviewer.ts';
import type { Workspace } from '../workspaces/pool.ts';
import type { StepContext } from './context.ts';
import { prepareDiff } from './prepared-diff.ts';
import type { TurnRequest } from './turns.ts';

type Reply = { report: unknown } | { violation: string };

interface Sitting {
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

async function getReport(
  sitting: Sitting,
): Promise<{ report: ReviewReport } | { aborted: string } | { failed: string }> {
  const { context, input, call } = sitting;
  const { task, role } = input;
  const title = heading(role, 'review', context.tasks.get(task));
  let conversation = `${call.key}/1`;
  let followUp: string | undefined;
  let askedForEvidence = false;
  for (let nth = 1, invalid = 0; ; nth++) {
    const reply = await ask(sitting, { id: `${call.key}/${nth}`, conversation, followUp });
    if ('failed' in reply) return reply;

    const reading = 'violation' in reply ? { faults: [reply.violation] } : await read(sitting, reply.report);
    if ('aborted' in reading) return { aborted: `The ${role} cannot judge this (${reading.aborted})` };
    if ('report' in reading) {
      if (askedForEvidence || !reading.report.findings.some(needsEvidence)) return reading;
      askedForEvidence = true;
      followUp = askForEvidence(title, reading.report);
      continue;
    }

    context.ledger.note({ type: 'notice', task, message: `The ${role}'s report was discarded. ${reading.faults[0]}` });
    invalid += 1;
    if (invalid === MAX_REPORTS)
      return { failed: `The ${role} gave ${invalid} invalid reports. ${reading.faults.join(' ')}` };
    if ('violation' in reply) {
      conversation = `${call.key}/${nth + 1}`;
      followUp = afterViolation(title, reply.violation);
      askedForEvidence = false;
    } else {
      followUp = askAgain(title, reading.faults, reply.report);
    }
  }
}

/** A reply is kept with what its turn did to the folder, because a resumed run finds the folder in a later state. */
async function ask(
  sitting: Sitting,
  turn: Pick<TurnRequest, 'id' | 'conversation' | 'followUp'>,
): Promise<Reply | { failed: string }> {
  const { context, input, workspace, call } = sitting;
  const known = context.ledger.recall<Reply>(`${turn.id}/reply`);
  if (known) return known;
  const result = await context.turns.take({
    ...turn,
    task: input.task,
    role: input.role,
    assignment: addedReviewer(context, input),
    prompt: await setUp(sitting, turn.conversation),
    schema: REVIEW_REPORT.schema,
    workspace: workspace.path,
    env: {},
    signal: call.signal,
  });
  if ('failed' in result) return result;
  const changed = await workspace.changesSince(input.change.head);
  const reply: Reply =
    changed.length > 0
      ? { violation: `It changed ${changed.slice(0, 10).join(', ')}, and reviewers may change nothing.` }
      : { report: withRelativePaths(result.report, workspace.path) };
  context.ledger.remember(`${turn.id}/reply`, reply);
  return reply;
}

const addedReviewer = ({ config }: StepContext, { lens }: ReviewInput): Config['reviewers'][string] | undefined =>
  typeof lens === 'object' ? config.reviewers[lens.added] : undefined;

/** Agents often cite absolute paths, which mean nothing once the workspace is reused. */
const withRelativePaths = (report: unknown, folder: string): unknown =>
  JSON.parse(JSON.stringify(report ?? null), (_, value) =>
    typeof value === 'string' ? value.replaceAll(`${folder}/`, '') : value,
  );

async function setUp({ context, input, workspace, since }: Sitting, conversation: string): Promise<Prompt> {
  const { store, tasks, background } = context;
  if (workspace.label() !== conversation) await workspace.checkout(input.change.head, conversation);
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
    diff,
    diffSince,
  });
}

async function read({ context: { store, config }, input }: Sitting, raw: unknown): Promise<Reading<ReviewReport>> {
  const reading = REVIEW_REPORT.read(raw);
  if (!('report' in reading)) return reading;
  const { base, head } = input.change;
  const [{ paths }, changed] = await Promise.all([store.files(head), store.changedFiles(input.change)]);
  // A file that the change deletes can only be cited as it was.
  const deleted = new Set(changed.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const files = {
    paths: [...paths, ...deleted],
    read: (path: string) => store.read(deleted.has(path) ? base : head, path),
  };
  return checkClaims(reading.report, {
    owesCriteria: REVIEWERS[input.role].owesCriteria,
    strictness: config.strictness,
    files,
  });
}
