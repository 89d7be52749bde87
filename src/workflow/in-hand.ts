import type { Delivery } from '../model/lanes.ts';
import type { JudgeName } from '../model/profiles.ts';
import type { UnitInput } from '../model/run-input.ts';
import type { RunContext } from './context.ts';
import { JUDGES } from './judges/index.ts';
import { reviewer } from './judges/reviewer.ts';
import { look } from './review.ts';
import { Unit } from './unit.ts';

const NO_RED = 'The code was already written, so RED could not be checked: nothing shows that its tests can fail.';
/** The judges that only look. With no frozen spec, `verifier` stands for the spec reviewer. */
const READ_ONLY: JudgeName[] = ['spec', 'quality', 'both', 'verifier', 'added', 'cross', 'smoke'];

/** Proved work goes straight to the merge queue. Any other is checked and reviewed, as if a writer had just left it. */
export function beginWith(unit: Unit, attempt: string, { change, message, proof }: Delivery): void {
  unit.begin(change, {
    attempt,
    message,
    stage: proof ? 'merge' : unit.run.input.judgeOnly ? 'review' : 'check',
    // Its base is not on the branch, so a failure there is tried again on what has landed before a fixer is paid.
    startedEarly: !proof,
    writer: { role: 'fixer', conversation: attempt },
    disputes: proof?.disputes,
    testChanges: proof?.testChanges ?? [],
  });
  unit.record({ gates: proof?.gates ?? [{ name: 'red', result: 'skipped', detail: NO_RED }] });
  unit.run.board.addFindings(proof?.findings.map((finding) => ({ ...finding, task: unit.id })) ?? []);
}

/** Every gate and every review has its say, whatever the others found. Nothing is sent back, and nothing lands. */
export async function judgeOnly(run: RunContext, { id, work, delivery }: UnitInput): Promise<'passed' | 'failed'> {
  const unit = new Unit(run, id, work);
  if (!unit.begun) beginWith(unit, run.input.nonce, delivery!);
  const checked = await unit.steps.start('checkGreen', unit.key('check'), { task: id, work: unit.work });
  const refusers = unit.record(checked).map(({ from }) => from);
  unit.save({ checked });

  const names = run.profile.judges.flat().filter((name) => READ_ONLY.includes(name));
  const judges = [...names.flatMap((name) => JUDGES[name](unit)), reviewer('integration-reviewer')];
  const verdicts = await Promise.all(judges.map((judge) => look(unit, judge)));
  for (const [at, verdict] of verdicts.entries()) {
    if (!('problems' in verdict) || verdict.problems.length > 0) refusers.push(judges[at]!.name);
  }
  const { tip } = run.board;
  if (refusers.length > 0) {
    const reason = `Not passed by: ${refusers.join(', ')}.`;
    run.steps.emit({ type: 'settled', task: id, settlement: { state: 'failed', reason } });
    return 'failed';
  }
  run.steps.emit({ type: 'settled', task: id, settlement: { state: 'landed', change: { base: tip, head: tip } } });
  return 'passed';
}
