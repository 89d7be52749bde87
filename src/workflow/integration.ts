import { INTEGRATION } from '../model/plan.ts';
import { type Answer, type BranchLook, findingKey, type Work } from '../model/work.ts';
import type { RunContext } from './context.ts';
import { carryOut } from './pipeline.ts';
import { rehearse } from './rehearsal.ts';
import { reviewOutcome } from './review-outcome.ts';
import { noVerdict } from './judges/reviewer.ts';
import { finish } from './task.ts';
import { type Ending, Unit } from './unit.ts';

const ROLE = 'integration-reviewer';

type NoVerdict = { failed: string } | { aborted: string };

/** Reviews the whole branch, and takes what the review finds through the pipeline. Returns whether it passed. */
export async function integrate(run: RunContext): Promise<boolean> {
  const { board, steps, input } = run;
  let { look } = input.integration;
  if (run.profile.earlyStartDepth > 0) look = (await lookEarly(run, look)) ?? look;
  await board.until(INTEGRATION, () => board.allSettled);

  if (board.tip === input.tip && input.integration.settled?.state === 'failed') {
    steps.emit({ type: 'settled', task: INTEGRATION, settlement: input.integration.settled });
    return false;
  }
  if (board.tip === input.base) {
    const settlement = { state: 'skipped', reason: 'Nothing landed to review.', excused: true } as const;
    steps.emit({ type: 'settled', task: INTEGRATION, settlement });
    return true;
  }
  // A fix that was begun on an older tip answers a review of a branch that is gone.
  const { work } = input.integration;
  return reviewAndFix(run, look, work?.change.base === board.tip ? work : undefined);
}

async function reviewAndFix(run: RunContext, look: BranchLook | undefined, saved?: Work): Promise<boolean> {
  const { board, steps } = run;
  const unit = new Unit(run, INTEGRATION, saved);
  const reviewed = (saved && look?.change.head) ?? board.tip;
  const ending = (unit.begun ? unit.save({}) : await reviewBranch(unit, look)) ?? (await carryOut(unit));
  const fixed = ending.state === 'landed' && unit.begun;
  const covered = fixed && (await holdsOnly(run, reviewed, unit.work));
  if (covered) steps.emit({ type: 'branch-reviewed', look: cleanLook(run, board.tip) });
  await finish(unit, ending);
  return fixed && !covered ? reviewAndFix(run, undefined) : ending.state === 'landed';
}

/** False when the user committed to the branch while the fix was under way, so that no review has seen all of it. */
async function holdsOnly({ steps, board }: RunContext, reviewed: string, { change }: Work): Promise<boolean> {
  const same = async (base: string, head: string): Promise<boolean> =>
    base === head || steps.start('sameCode', `${INTEGRATION}/same/${base}/${head}`, { base, head });
  return (await same(reviewed, change.base)) && same(change.head, board.tip);
}

/** Starts on the final candidate while the last task reviews still run. */
async function lookEarly(run: RunContext, earlier: BranchLook | undefined): Promise<BranchLook | undefined> {
  const { board, steps } = run;
  await board.until(INTEGRATION, () => board.allWritten);
  if (board.allSettled) return undefined;
  if (!run.profile.commitsEvidence) void rehearse(run);
  const { tasks, ...basis } = board.outlook();
  const merged = await steps.start('combine', `${INTEGRATION}/candidate`, basis);
  if (merged.conflicts.length > 0 || merged.commit === run.input.base) return undefined;
  const result = await lookAt(run, merged.commit, tasks, earlier, []);
  return 'problems' in result ? result : undefined;
}

/** Ends the unit, or begins it with the review's problems to fix. */
async function reviewBranch(unit: Unit, earlier: BranchLook | undefined): Promise<Ending | undefined> {
  const { run } = unit;
  const { tip } = run.board;
  const answers: Answer[] = [];
  let look = await lookAt(run, tip, run.board.outlook().tasks, earlier, answers);
  while ('aborted' in look) {
    answers.push({ question: look.aborted, answer: await unit.ask(look.aborted) });
    look = await lookAt(run, tip, run.board.outlook().tasks, earlier, answers);
  }
  if ('failed' in look) return { state: 'failed', reason: look.failed };

  const change = { base: tip, head: tip };
  if (look.problems.length === 0) {
    unit.steps.emit({ type: 'settled', task: INTEGRATION, settlement: { state: 'landed', change } });
    return { state: 'landed' };
  }
  const attempt = `${run.input.nonce}-${tip.slice(0, 8)}`;
  const writer = { role: 'fixer', conversation: attempt } as const;
  const looks = { [ROLE]: { change, turns: 0, problems: look.problems } };
  const purpose = look.problems.map(({ text }) => text);
  unit.begin(change, { stage: 'review', startedEarly: false, attempt, writer, answers, looks, purpose });
  return unit.sendBack('fix', look.problems);
}

/** An earlier look stands when the tree is the same and no finding has been passed on since. */
async function lookAt(
  run: RunContext,
  head: string,
  tasks: string[],
  last: BranchLook | undefined,
  answers: Answer[],
): Promise<BranchLook | NoVerdict> {
  const { board, steps, input } = run;
  const held = new Set(tasks);
  // A look at a branch with a task that then failed is no use as a starting point.
  const earlier = last?.tasks.every((id) => held.has(id)) ? last : undefined;
  const shown = new Set(earlier?.shown);
  const passedOn = board.findingsOf(tasks).filter(({ plane }) => plane !== 'C');
  const findings = passedOn.filter((finding) => !shown.has(findingKey(finding)));
  if (earlier && findings.length === 0) {
    const since = { base: earlier.change.head, head };
    if (await steps.start('sameCode', `${INTEGRATION}/same/${head}`, since)) return earlier;
  }

  const change = { base: input.base, head };
  const key = `${INTEGRATION}/${input.nonce}/${passedOn.length}.${answers.length}/${ROLE}/${head}`;
  const review = { task: INTEGRATION, role: ROLE, change, earlier, answers, branch: { tasks, findings } } as const;
  const result = await steps.start('review', key, review);
  if (!('report' in result)) {
    for (const gate of noVerdict(review, result)) steps.emit({ type: 'gate', task: INTEGRATION, gate });
    return result;
  }
  const { problems, events } = reviewOutcome({
    task: INTEGRATION,
    role: ROLE,
    commit: head,
    report: result.report,
    strictness: input.strictness,
  });
  const look = { change, turns: 0, problems, tasks, shown: passedOn.map(findingKey) };
  for (const event of [...events, { type: 'branch-reviewed', look } as const]) steps.emit(event);
  return look;
}

function cleanLook({ board, input }: RunContext, head: string): BranchLook {
  const { tasks } = board.outlook();
  const shown = board.findingsOf(tasks).map(findingKey);
  return { change: { base: input.base, head }, turns: 0, problems: [], tasks, shown };
}
