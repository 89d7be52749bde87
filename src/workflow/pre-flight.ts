import type { GateResult } from '../model/gates.ts';
import { INTEGRATION } from '../model/plan.ts';
import { reviewInput } from './judges/reviewer.ts';
import { reviewOutcome } from './review-outcome.ts';
import type { Ending, Unit } from './unit.ts';

const NAME = 'pre-flight';

/** Before any writer is paid: proceed, or a list for the user to address first. */
export async function preFlight(unit: Unit): Promise<Ending | undefined> {
  const { id: task, run, steps, work } = unit;
  const { gate, facts, database, binding } = await steps.start('preFlight', unit.key(NAME), {
    task,
    commit: work.change.base,
  });
  if (gate.result === 'fail') return holdFor(unit, gate, binding);
  const dependent = run.profile.preFlightsDependents && run.board.needsOf(task).length > 0;
  if (!run.input.preFlightAgent || !(database || dependent)) return proceed(unit, gate);

  const active = run.board.active().filter((id) => id !== task && id !== INTEGRATION);
  const input = { ...reviewInput(unit, NAME), preFlight: { facts, active } };
  const result = await steps.start('review', unit.key(`${NAME}/agent`), input);
  if ('failed' in result) {
    unit.record({ gates: [{ name: NAME, result: 'inconclusive', detail: result.failed }] });
    return { state: 'failed', reason: result.failed };
  }
  if ('aborted' in result) return holdFor(unit, { name: NAME, result: 'fail', detail: result.aborted }, false);
  const review = { task, role: NAME, commit: work.change.head, report: result.report } as const;
  const { problems, events } = reviewOutcome(review);
  for (const event of events) if (event.type === 'reviewed') steps.emit(event);
  const detail = problems.map(({ text }) => text).join('\n');
  return problems.length > 0 ? holdFor(unit, { name: NAME, result: 'fail', detail }, false) : proceed(unit, gate);
}

function proceed(unit: Unit, gate: GateResult): undefined {
  unit.record({ gates: [gate] });
  unit.save({ stage: 'red' });
}

/** The next `run` looks again. An answer overrules the list, unless it is `binding`, and goes to the writer. */
async function holdFor(unit: Unit, gate: GateResult, binding: boolean): Promise<undefined> {
  unit.record({ gates: [gate] });
  const next = binding ? 'Mend this and run again.' : 'Mend this and run again, or answer to go ahead as it is.';
  const question = `Pre-flight says to address this first:\n${gate.detail}\n${next}`;
  const answer = await unit.hold(question);
  if (answer === undefined || binding) return;
  unit.save({ answers: [...unit.work.answers, { question, answer }] });
  proceed(unit, { ...gate, result: 'inconclusive', detail: `You chose to go ahead despite: ${gate.detail}` });
}
