import { INTEGRATION } from '../model/plan.ts';
import type { Stage } from '../model/work.ts';
import type { Ending, Unit } from './unit.ts';

/** The integration fix has no task to make a spec of. */
const inLoop = ({ run, id }: Unit): boolean => run.profile.proofLoop === true && id !== INTEGRATION;

export const stageAfterPreFlight = (unit: Unit): Stage => (inLoop(unit) ? 'spec' : 'red');

/** Work that was begun under another profile, or outside a run, gets its spec late. */
export function stageAfterCheck(unit: Unit): Stage {
  if (!inLoop(unit)) return 'review';
  const { proof, turns, change } = unit.work;
  if (!proof) return 'spec';
  return proof.evidence?.turns === turns && proof.evidence.change.head === change.head ? 'review' : 'evidence';
}

export async function freezeSpec(unit: Unit): Promise<Ending | undefined> {
  // An answer to the planner must be in the spec, which cannot change afterwards.
  await unit.run.planning.tell(unit);
  const { change, answers, checked } = unit.work;
  const result = await unit.steps.start('freezeSpec', unit.key('spec'), {
    task: unit.id,
    commit: change.base,
    answers,
  });
  if (!('spec' in result)) return brokeOff(unit, 'spec', result);
  unit.record({ gates: [{ name: 'spec', result: 'pass' }] });
  unit.save({ proof: { spec: result.spec }, stage: checked ? 'check' : 'red' });
  return undefined;
}

export async function packEvidence(unit: Unit): Promise<Ending | undefined> {
  await unit.takeWriterSlot();
  const { work } = unit;
  const result = await unit.steps.start('packEvidence', unit.key('evidence'), { task: unit.id, work });
  unit.releaseWriterSlot();
  if (!('claims' in result)) return brokeOff(unit, 'evidence', result);
  const { summary, claims, discarded } = result;
  // The claims prove nothing, so the verifier can judge without them.
  unit.record({
    gates: [
      discarded ? { name: 'evidence', result: 'inconclusive', detail: summary } : { name: 'evidence', result: 'pass' },
    ],
  });
  const evidence = { change: work.change, turns: work.turns, summary, claims };
  unit.save({ proof: { ...work.proof!, evidence }, stage: 'review' });
  return undefined;
}

function brokeOff(unit: Unit, name: string, result: { aborted: string } | { failed: string }): Ending | undefined {
  if ('aborted' in result) {
    unit.save({ question: result.aborted });
    return undefined;
  }
  unit.record({ gates: [{ name, result: 'inconclusive', detail: result.failed }] });
  return { state: 'failed', reason: result.failed };
}
