import type { StepImplementations } from '../model/steps.ts';
import { advance, combine, sameCode, shelve } from './branch.ts';
import { checkCandidate } from './candidate.ts';
import type { StepContext } from './context.ts';
import { data, settleData, touchesData } from './data/index.ts';
import { asCoder, reviewUnderContract } from './contract/briefing.ts';
import { freezeContract } from './contract/freeze.ts';
import { owners, termsFor, trespass } from './contract/terms.ts';
import { outlastingTheCache } from './outlast-cache.ts';
import { lookAhead, rehearse } from './look-ahead.ts';
import { plan } from './plan.ts';
import { preFlight } from './pre-flight.ts';
import { freezeSpec } from './proof/freeze-spec.ts';
import { packEvidence } from './proof/pack-evidence.ts';
import { verify } from './proof/verify.ts';
import { propose } from './propose.ts';
import { write } from './write.ts';

export function createSteps(context: StepContext): StepImplementations {
  const { gates, tasks } = context;
  return outlastingTheCache(context.pool, {
    baseline: ({ commit }, { signal }) => gates.baseline(commit, signal),
    combine: (input) => combine(context, input),
    sameCode: (input) => sameCode(context, input),
    plan: (_, call) => plan(context, call),
    preFlight: (input, { signal }) => preFlight(context, input, signal),
    touchesData: (input) => touchesData(context, input),
    data: (input, call) => data(context, input, call),
    settleData: (input) => settleData(context, input),
    contract: (input, call) => freezeContract(context, input, call),
    owners: (input) => owners(context, input),
    trespass: (input) => trespass(context, input),
    smoke: (input, { signal }) => gates.smoke(input, signal),
    rehearse: (input, { signal }) => rehearse(context, input, signal),
    lookAhead: (input, call) => lookAhead(context, input.commit, call),
    write: (input, call) => write(asCoder(context, input), input, call),
    checkRed: ({ task, red }, { signal }) => gates.red(tasks.get(task)!, red, signal),
    checkGreen: ({ task, work }, { signal }) =>
      gates.green(tasks.get(task), work, signal, termsFor(context, task, work)),
    review: (input, call) => reviewUnderContract(context, input, call),
    freezeSpec: (input, call) => freezeSpec(context, input, call),
    packEvidence: (input, call) => packEvidence(context, input, call),
    verify: (input, call) => verify(context, input, call),
    propose: (input) => propose(context, input),
    checkCandidate: (input, { signal }) => checkCandidate(context, input, signal),
    advance: (input, { signal }) => advance(context, input, signal),
    shelve: (input) => shelve(context, input),
  });
}
