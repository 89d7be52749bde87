import { INTEGRATION } from '../model/plan.ts';
import type { Settlement, UnitInput } from '../model/run-input.ts';
import { addNeeds, basisOf, findBase } from './base.ts';
import type { RunContext } from './context.ts';
import { beginWith } from './in-hand.ts';
import { carryOut } from './pipeline.ts';
import { type Ending, Unit } from './unit.ts';

type Skipped = Extract<Settlement, { state: 'skipped' }>;

/** Runs one task of the plan, unless a task that it needs is lost first. Returns whether the run can still pass. */
export async function runTask(run: RunContext, { id, work, delivery }: UnitInput, nth: number): Promise<boolean> {
  const unit = new Unit(run, id, work);
  const attempt = `${run.input.nonce}-${nth}`;
  if (delivery && !unit.begun) beginWith(unit, attempt, delivery);
  const ending = await Promise.race([lossOfNeed(unit), start(unit, attempt).then(() => carryOut(unit))]);
  await finish(unit, ending);
  return ending.state === 'landed' || (ending.state === 'skipped' && ending.excused === true);
}

/** Keeps the work of a unit that did not land, and frees all that it holds. */
export async function finish(unit: Unit, ending: Ending | Skipped): Promise<void> {
  const { steps, board, team } = unit.run;
  const task = unit.id;
  unit.close();
  unit.run.planning.wake();
  // Dependents hear at once, so that they spend nothing more.
  if (ending.state !== 'landed') board.settle(task, ending);
  team?.leave(task);
  const keep = ending.state !== 'landed';
  const failure = ending.state === 'failed' ? ending.reason : undefined;
  const retain = team && !keep && task !== INTEGRATION;
  const shelved = unit.begun
    ? await steps.start('shelve', unit.key('shelve'), { task, work: unit.work, keep, failure, retain })
    : {};
  if (ending.state !== 'landed') steps.emit({ type: 'settled', task, settlement: { ...ending, ...shelved } });
}

async function lossOfNeed({ run: { board }, id }: Unit): Promise<Skipped> {
  await board.until(id, () => board.lostNeed(id) !== undefined);
  const lost = board.lostNeed(id)!;
  const reason = `It needs task ${lost.id}, which ${lost.settled.state === 'failed' ? 'failed' : 'was skipped'}.`;
  return { state: 'skipped', reason, excused: lost.settled.state === 'skipped' ? lost.settled.excused : undefined };
}

async function start(unit: Unit, attempt: string): Promise<void> {
  const { board, planning, team } = unit.run;
  const answers = unit.id === planning.first ? [] : await planning.clear(unit);
  // Until pre-flight has passed nothing is written, so the task may as well start from what the user has since mended.
  if (!unit.begun || unit.work.stage === 'pre-flight') {
    const { commit, startedEarly } = await findBase(unit);
    const heard = unit.begun ? unit.work.answers : answers;
    const touchpoints = team?.due(unit.id).map(({ test }) => test);
    return unit.begin(
      { base: commit, head: commit },
      { attempt, stage: 'pre-flight', startedEarly, answers: heard, touchpoints },
    );
  }
  addNeeds(unit, unit.work.alsoNeeds ?? []);
  await board.until(unit.id, () => basisOf(unit) !== undefined);
  await unit.enterFlight();
  unit.save({});
}
