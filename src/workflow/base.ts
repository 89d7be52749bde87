import type { Basis } from './board.ts';
import { conflicted } from './merge-queue.ts';
import type { Unit } from './unit.ts';

export const basisOf = ({ run, id }: Unit): Basis | undefined => run.board.basis(id, run.earlyStarts.depth);

/** Waits for a slot and for something sound to build on. The base is chosen last, so that it is the freshest. */
export async function findBase(unit: Unit): Promise<{ commit: string; startedEarly: boolean }> {
  const { board } = unit.run;
  for (;;) {
    await board.until(unit.id, () => basisOf(unit) !== undefined);
    await unit.enterFlight();
    await unit.takeWriterSlot();
    const basis = basisOf(unit);
    const changed = board.changed(unit.id);
    if (basis?.changes.length === 0) return { commit: basis.onto, startedEarly: false };
    const merged = basis && (await unit.steps.start('combine', `${unit.id}/base/${basis.onto}`, basis));
    if (merged?.conflicts.length === 0) return { commit: merged.commit, startedEarly: true };
    unit.stepAside();
    await changed;
  }
}

/** Adds edges that the plan did not have. False when they would make a cycle. */
export function addNeeds({ run: { board, team }, id, steps }: Unit, ids: string[]): boolean {
  const known = board.needsOf(id);
  const added = ids.filter((need) => !known.includes(need));
  const change = { task: id, needs: [...known, ...added], reason: `Its writer needs task ${added.join(', ')}.` };
  if (added.length === 0) return true;
  if (!board.reorder([change])) return false;
  steps.emit({ type: 'reordered', ...change });
  team?.wake();
  return true;
}

/** A writer found that it needs other tasks. It starts again on top of them, with its work so far, at no cost in rounds. */
export async function startAgainAfter(unit: Unit, wanted: string[]): Promise<void> {
  await unit.run.planning.clear(unit);
  const { alsoNeeds = [], attempt, turns, writer, change, problems } = unit.work;
  const names = `task ${wanted.join(', ')}`;
  // Each start adds a need, so there are no more of them than tasks.
  if (wanted.every((id) => alsoNeeds.includes(id))) {
    const question = `The writer still says that it needs ${names}, after waiting for it once. How should it go on?`;
    return unit.save({ wants: undefined, question });
  }
  if (!addNeeds(unit, wanted)) {
    const question = `The writer needs ${names} first, which in turn waits for this task. Say how it should go on without, or change the plan.`;
    return unit.save({ wants: undefined, question });
  }
  unit.stepAside();
  // The tasks that it now waits for may need the database themselves.
  unit.releaseDatabaseTurn();
  unit.run.board.setGreen(unit.id, undefined);
  const { commit: onto, startedEarly } = await findBase(unit);
  const { commit, conflicts } = await unit.steps.start('combine', unit.key(`onto/${onto}`), {
    onto,
    changes: [change],
  });
  unit.save({
    wants: undefined,
    alsoNeeds: [...new Set([...alsoNeeds, ...wanted])],
    change: { base: onto, head: commit },
    startedEarly,
    writer: { ...writer, conversation: `${attempt}/${turns}` },
    problems: [...problems, ...(conflicts.length > 0 ? unit.record(conflicted(conflicts)) : [])],
  });
}
