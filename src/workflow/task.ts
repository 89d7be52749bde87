import type { Settlement, UnitInput } from '../model/run-input.ts';
import type { RunContext } from './context.ts';
import { carryOut } from './pipeline.ts';
import { type Ending, Unit } from './unit.ts';

type Skipped = Extract<Settlement, { state: 'skipped' }>;

/** Runs one task of the plan, unless a task that it needs is lost first. Returns whether the run can still pass. */
export async function runTask(run: RunContext, { id, work }: UnitInput, nth: number): Promise<boolean> {
  const unit = new Unit(run, id, work);
  const attempt = `${run.input.nonce}-${nth}`;
  const ending = await Promise.race([lossOfNeed(unit), start(unit, attempt).then(() => carryOut(unit))]);
  await finish(unit, ending);
  return ending.state === 'landed' || (ending.state === 'skipped' && ending.excused === true);
}

/** Keeps the work of a unit that did not land, and frees all that it holds. */
export async function finish(unit: Unit, ending: Ending | Skipped): Promise<void> {
  const { steps, board } = unit.run;
  const task = unit.id;
  unit.close();
  // Dependents hear at once, so that they spend nothing more.
  if (ending.state !== 'landed') board.settle(task, ending);
  const keep = ending.state !== 'landed';
  const shelved = unit.begun ? await steps.start('shelve', unit.key('shelve'), { task, work: unit.work, keep }) : {};
  if (ending.state !== 'landed') steps.emit({ type: 'settled', task, settlement: { ...ending, ...shelved } });
}

async function lossOfNeed({ run: { board }, id }: Unit): Promise<Skipped> {
  await board.until(id, () => board.lostNeed(id) !== undefined);
  const lost = board.lostNeed(id)!;
  const reason = `It needs task ${lost.id}, which ${lost.settled.state === 'failed' ? 'failed' : 'was skipped'}.`;
  return { state: 'skipped', reason, excused: lost.settled.state === 'skipped' ? lost.settled.excused : undefined };
}

/** Waits for a slot and for something sound to build on. The base is chosen last, so that it is the freshest. */
async function start(unit: Unit, attempt: string): Promise<void> {
  const { board, profile } = unit.run;
  const basisNow = (): ReturnType<typeof board.basis> => board.basis(unit.id, profile.earlyStartDepth);
  for (;;) {
    await board.until(unit.id, () => basisNow() !== undefined);
    await unit.enterFlight();
    if (unit.begun) return unit.save({});
    await unit.takeWriterSlot();

    const basis = basisNow();
    const changed = board.changed(unit.id);
    if (basis?.changes.length === 0) {
      return unit.begin({ base: basis.onto, head: basis.onto }, { attempt, stage: 'red', startedEarly: false });
    }
    const merged = basis && (await unit.steps.start('combine', `${unit.id}/base/${basis.onto}`, basis));
    if (merged?.conflicts.length === 0) {
      return unit.begin({ base: merged.commit, head: merged.commit }, { attempt, stage: 'red', startedEarly: true });
    }
    unit.stepAside();
    await changed;
  }
}
