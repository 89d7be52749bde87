import type { GateResult } from '../model/gates.ts';
import { INTEGRATION } from '../model/plan.ts';
import { findBase } from './base.ts';
import { reviewInput } from './judges/reviewer.ts';
import { stageAfterPreFlight } from './proof-loop.ts';
import type { Ending, Unit } from './unit.ts';

const NAME = 'pre-flight';

/** Before any writer is paid: proceed, or a list for the user to address first. */
export async function preFlight(unit: Unit): Promise<Ending | undefined> {
  const { id: task, run, steps, work } = unit;
  const { gate, facts, database, binding } = await steps.start('preFlight', unit.key(NAME), {
    task,
    commit: work.change.base,
  });
  const overruled: string[] = [];
  if (gate.result === 'fail') {
    if (!(await overrules(unit, gate, binding))) return lookAgain(unit);
    overruled.push(gate.detail ?? '');
  }

  const dependent = run.profile.preFlightsDependents && run.board.needsOf(task).length > 0;
  if (run.input.preFlightAgent && (database || dependent)) {
    const judged = await askAgent(unit, overruled.length > 0 ? overruled : facts);
    if ('failed' in judged) {
      unit.record({ gates: [{ name: NAME, result: 'inconclusive', detail: judged.failed }] });
      return { state: 'failed', reason: judged.failed };
    }
    if (judged.list) {
      if (!(await overrules(unit, { name: NAME, result: 'fail', detail: judged.list }, false))) return lookAgain(unit);
      overruled.push(judged.list);
    }
  }
  const detail = `You chose to go ahead despite: ${overruled.join('\n')}`;
  unit.record({ gates: [overruled.length > 0 ? { ...gate, result: 'inconclusive', detail } : gate] });
  unit.save({ stage: stageAfterPreFlight(unit) });
  return undefined;
}

/** There is no code to cite yet, so a serious finding holds the task whatever its plane. */
async function askAgent(unit: Unit, facts: string[]): Promise<{ list: string } | { failed: string }> {
  const { id: task, run, steps } = unit;
  await unit.takeTurnAlone();
  const active = run.board.active().filter((id) => id !== task && id !== INTEGRATION);
  const input = { ...reviewInput(unit, NAME), preFlight: { facts, active } };
  const result = await steps.start('review', unit.key(`${NAME}/agent`), input);
  if (!('report' in result)) return 'failed' in result ? result : { list: result.aborted };
  const { report } = result;
  const minor = report.findings.filter(({ severity }) => severity === 'minor');
  const open = minor.map((finding) => ({ ...finding, task, from: NAME }) as const);
  steps.emit({ type: 'reviewed', task, role: NAME, commit: input.change.head, report, open });
  const list = [
    ...report.criteria.filter(({ status }) => status !== 'PASS').map(({ text }) => `Not shown to hold: ${text}`),
    ...report.findings.filter((each) => !minor.includes(each)).map((each) => `${each.message} (${each.evidence})`),
  ];
  return { list: list.join('\n') };
}

/** Waits for the user. An answer overrules the list, unless it is `binding`, and goes to the writer. */
async function overrules(unit: Unit, gate: GateResult, binding: boolean): Promise<boolean> {
  const next = binding ? 'Mend this and run again.' : 'Mend this and run again, or answer to go ahead as it is.';
  const question = `Pre-flight says to address this first:\n${gate.detail}\n${next}`;
  if (!binding && unit.work.answers.some((known) => known.question === question)) return true;
  unit.record({ gates: [gate] });
  const answer = await unit.hold(question);
  if (answer === undefined || binding) return false;
  unit.save({ answers: [...unit.work.answers, { question, answer }] });
  return true;
}

/** On the branch as it is now, and under new keys, or the agent's remembered report would stand for ever. */
async function lookAgain(unit: Unit): Promise<undefined> {
  const { commit, startedEarly } = await findBase(unit);
  unit.save({ change: { base: commit, head: commit }, startedEarly, revivals: unit.work.revivals + 1 });
}
