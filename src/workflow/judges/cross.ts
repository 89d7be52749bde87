import type { GateResult } from '../../model/gates.ts';
import { type Finding, type ReviewReport, sendsBack } from '../../model/reports.ts';
import type { ReviewResult } from '../../model/steps.ts';
import type { Dispute } from '../../model/work.ts';
import { problemOf, reviewOutcome } from '../review-outcome.ts';
import type { Unit } from '../unit.ts';
import type { Judge, Verdict } from './judge.ts';
import { reviewInput } from './reviewer.ts';

const ROLE = 'cross-reviewer';
const GATE = 'cross-review';

/** A second model's review. Only what the first model agrees with can send work back. */
export const cross: Judge = {
  name: ROLE,
  async judge(unit) {
    const { id: task, run, steps } = unit;
    const input = { ...reviewInput(unit, ROLE), disputed: unit.work.disputes };
    const result = await steps.start('review', unit.key(ROLE), input);
    if (!('report' in result)) return skip(unit, whyNot(result));

    const { earlier, change } = input;
    const report = withCriteriaAsFindings(result.report);
    const again = earlier && { earlier, touched: result.touched };
    const { strictness } = run.input;
    const { serious, open } = reviewOutcome({ task, role: ROLE, commit: change.head, report, again, strictness });
    steps.emit({ type: 'reviewed', task, role: ROLE, commit: change.head, report, open });
    run.board.addFindings(open);

    const { agreed, disputed } = await weigh(unit, serious);
    const standing = (unit.work.disputes ?? []).filter(
      (old) => !serious.some(({ message }) => message === old.message),
    );
    const disputes = [...standing, ...disputed];
    if (serious.length > 0) unit.save({ disputes });
    const problems = agreed.map((finding) => problemOf(ROLE, finding));
    unit.record({ gates: [gateOf(problems, disputes)] });
    return { problems };
  },
};

const whyNot = (result: Exclude<ReviewResult, { report: unknown }>): string =>
  'failed' in result ? result.failed : result.aborted;

function skip(unit: Unit, reason: string): Verdict {
  const unchecked = unit.work.looks[ROLE]?.problems.length ? ' It did not see the fix for its earlier findings.' : '';
  unit.record({ gates: [{ name: GATE, result: 'skipped', detail: reason + unchecked }] });
  return { problems: [], unseen: true };
}

function gateOf(problems: { text: string }[], disputes: Dispute[]): GateResult {
  if (problems.length > 0) return { name: GATE, result: 'fail', detail: problems.map(({ text }) => text).join('\n') };
  if (disputes.length === 0) return { name: GATE, result: 'pass' };
  return { name: GATE, result: 'inconclusive', detail: 'The models disagree, and you decide.' };
}

/** It was asked for no criteria. One that it fails is an objection all the same, and is weighed like the rest. */
function withCriteriaAsFindings({ verdict, criteria, findings }: ReviewReport): ReviewReport {
  const failed = criteria
    .filter(({ status }) => status === 'FAIL')
    .map(({ text, evidence = 'no line cited' }): Finding => {
      return { severity: 'important', plane: 'A', message: `Not met: ${text}`, evidence };
    });
  return { verdict, criteria: [], findings: [...findings, ...failed] };
}

async function weigh(unit: Unit, findings: Finding[]): Promise<{ agreed: Finding[]; disputed: Dispute[] }> {
  const weighed = { agreed: [] as Finding[], disputed: [] as Dispute[] };
  if (findings.length === 0) return weighed;
  const input = { ...reviewInput(unit, 'quality-reviewer'), earlier: undefined, weigh: findings };
  const result = await unit.steps.start('review', unit.key(`${ROLE}/weigh`), input);
  for (const [at, finding] of findings.entries()) {
    const reply = 'report' in result ? objection(result.report, findings, at) : `Not weighed. ${whyNot(result)}`;
    if (reply === undefined) weighed.agreed.push(finding);
    else weighed.disputed.push({ ...finding, reply });
  }
  return weighed;
}

const NUMBERED = /^\W*(?:finding\W*)?(\d+)\b[\s:.)*-]*/i;

/** Why the first model does not agree with a finding. Nothing when it does. */
function objection({ criteria, findings: own }: ReviewReport, findings: Finding[], at: number): string | undefined {
  const numbers = criteria.map(({ text }) => Number(NUMBERED.exec(text)?.[1]));
  const inOrder = criteria.length === findings.length && numbers.every(Number.isNaN);
  const criterion = criteria[inOrder ? at : numbers.indexOf(at + 1)];
  if (!criterion) {
    const { message, evidence } = findings[at]!;
    const restated = own.some((each) => sendsBack(each) && (each.message === message || each.evidence === evidence));
    return restated ? undefined : 'Not weighed. The report said nothing of it.';
  }
  const { status, text, evidence } = criterion;
  if (status === 'FAIL') return undefined;
  const reason = `${text.replace(NUMBERED, '')}${evidence ? ` (${evidence})` : ''}`;
  return status === 'UNKNOWN' ? `Could not tell. ${reason}` : reason;
}
