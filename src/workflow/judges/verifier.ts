import { diagnosis, type ProofVerdict } from '../../model/proof.ts';
import type { Problem } from '../../model/work.ts';
import { reviewOutcome } from '../review-outcome.ts';
import type { Unit } from '../unit.ts';
import type { Judge } from './judge.ts';
import { noVerdict, reviewer } from './reviewer.ts';

const ROLE = 'verifier';

/** Each look is a first look: it is given no earlier verdict, and nothing that a writer said of its work. */
const verifier: Judge = {
  name: ROLE,
  async judge(unit) {
    const { id: task, run, steps } = unit;
    const { change, proof, checked, answers } = unit.work;
    const gates = checked?.gates.map(({ name, result }) => ({ name, result })) ?? [];
    const result = await steps.start('verify', unit.key(ROLE), { task, change, spec: proof!.spec, gates, answers });
    if (!('verdict' in result)) {
      unit.record({ gates: noVerdict({ role: ROLE }, result) });
      return result;
    }
    const { report, verdict } = result;
    const { strictness } = run.input;
    const { open, events } = reviewOutcome({ task, role: ROLE, commit: change.head, report, strictness });
    for (const event of events) steps.emit(event);
    run.board.addFindings(open);
    unit.save({ proof: { ...proof!, verdict } });
    return { problems: problemsIn(verdict) };
  },
};

/** A writer's reason for having no test, or for changing one, is kept from the verifier, so a spec reviewer weighs it. */
export function proofJudges({ work: { proof, red, checked, looks } }: Unit): Judge[] {
  if (!proof) return [reviewer('spec-reviewer')];
  const excuses = red?.noTest !== undefined || Boolean(checked?.questions?.spec.length);
  const objected = Boolean(looks['spec-reviewer']?.problems.length);
  return excuses || objected ? [verifier, reviewer('spec-reviewer')] : [verifier];
}

const problemsIn = ({ criteria, findings }: ProofVerdict): Problem[] => [
  ...criteria
    .filter(({ status }) => status !== 'PASS')
    .map((each) => ({ from: ROLE, text: [`${each.id}: ${each.text}`, ...diagnosis(each)].join('\n') })),
  ...findings.map(({ message, evidence, file }) => ({ from: ROLE, text: `${message} (${evidence})`, file })),
];
