import { checkClaims } from '../gates/citations.ts';
import type { ReviewReport } from '../model/reports.ts';
import type { ReviewInput, ReviewResult, StepCall } from '../model/steps.ts';
import type { Change } from '../model/work.ts';
import { askAgain, bullets, heading, paragraphs, type Prompt } from '../roles/prompt.ts';
import { MAX_REPORTS, type Reading, REVIEW_REPORT } from '../roles/reports.ts';
import { ASK_FOR_EVIDENCE, reviewerPrompt, REVIEWERS } from '../roles/reviewer.ts';
import type { Workspace } from '../workspaces/pool.ts';
import type { StepContext } from './context.ts';
import { prepareDiff } from './prepared-diff.ts';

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
  const { context, input, workspace, call } = sitting;
  const { task, role } = input;
  const title = heading(role, 'review', context.tasks.get(task));
  let conversation = `${call.key}/1`;
  let prompt = await setUp(sitting, conversation);
  let followUp: string | undefined;
  let askedForEvidence = false;
  for (let nth = 1, invalid = 0; ; nth++) {
    const id = `${call.key}/${nth}`;
    const turn = { id, task, role, conversation, prompt, followUp, schema: REVIEW_REPORT.schema };
    const result = await context.turns.take({ ...turn, workspace: workspace.path, env: {}, signal: call.signal });
    if ('failed' in result) return result;

    const edited = await editedFiles(sitting, id);
    const violation = `It changed ${edited.join(', ')}, and reviewers may change nothing.`;
    const reading = edited.length > 0 ? { faults: [violation] } : await read(sitting, result.report);
    if ('aborted' in reading) return { aborted: `The ${role} cannot judge this (${reading.aborted})` };
    if ('report' in reading) {
      const assumed = reading.report.findings.filter(({ plane, severity }) => plane === 'C' && severity !== 'minor');
      if (assumed.length === 0 || askedForEvidence) return reading;
      askedForEvidence = true;
      followUp = paragraphs(title, ASK_FOR_EVIDENCE, bullets(assumed.map(({ message }) => message)));
      continue;
    }

    context.ledger.note({ type: 'notice', task, message: `The ${role}'s report was discarded. ${reading.faults[0]}` });
    invalid += 1;
    if (invalid === MAX_REPORTS)
      return { failed: `The ${role} gave ${invalid} invalid reports. ${reading.faults.join(' ')}` };
    followUp = edited.length > 0 ? undefined : askAgain(title, reading.faults);
    if (edited.length > 0) {
      conversation = `${call.key}/${nth + 1}`;
      prompt = await setUp(sitting, conversation);
    }
  }
}

async function setUp({ context, input, workspace, since }: Sitting, conversation: string): Promise<Prompt> {
  const { store, tasks, background } = context;
  if (workspace.label() !== conversation) await workspace.checkout(input.change.head, conversation);
  const [diff, diffSince] = await Promise.all([
    prepareDiff(store, input.change, workspace.path, 'change'),
    since && prepareDiff(store, since, workspace.path, 'since'),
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
  return reviewerPrompt({ background, input, task: tasks.get(input.task), purpose, diff, diffSince });
}

async function editedFiles({ context: { ledger, store }, input, workspace }: Sitting, turn: string): Promise<string[]> {
  const known = ledger.recall<string[]>(`${turn}/edited`);
  if (known) return known;
  const base = input.change.head;
  const head = await workspace.snapshot(base);
  const edited = head === base ? [] : (await store.changedFiles({ base, head })).slice(0, 10).map(({ path }) => path);
  ledger.remember(`${turn}/edited`, edited);
  return edited;
}

async function read({ context: { store }, input, workspace }: Sitting, raw: unknown): Promise<Reading<ReviewReport>> {
  // Agents often cite absolute paths, which mean nothing once the workspace is reused.
  const relative: unknown = raw && JSON.parse(JSON.stringify(raw).replaceAll(`${workspace.path}/`, ''));
  const reading = REVIEW_REPORT.read(relative);
  if (!('report' in reading)) return reading;
  const { base, head } = input.change;
  const lineCount = async (path: string): Promise<number | undefined> => {
    // A file that the change deletes can only be cited as it was.
    const text = (await store.read(head, path)) ?? (await store.read(base, path));
    return text?.replace(/\n$/, '').split('\n').length;
  };
  return checkClaims(reading.report, { owesCriteria: REVIEWERS[input.role].owesCriteria, lineCount });
}
