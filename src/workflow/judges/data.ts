import { NO_DATABASE } from '../../model/database.ts';
import type { DataInput } from '../../model/steps.ts';
import { conflicted } from '../merge-queue.ts';
import type { Unit } from '../unit.ts';
import { type Judge, ontoLandedWork, type Verdict } from './judge.ts';

const NAME = 'data';

/** Applies the task's change to the database and checks the result. The unit keeps its turn there until it ends. */
export const data: Judge = {
  name: NAME,
  async judge(unit) {
    const { id: task, steps, run } = unit;
    const tagged = run.input.databaseTasks.includes(task);
    if (!run.input.database) {
      return {
        problems: unit.record({ gates: tagged ? [{ name: NAME, result: 'skipped', detail: NO_DATABASE }] : [] }),
      };
    }
    const { change, usedDatabase } = unit.work;
    if (!tagged && !usedDatabase && !(await steps.start('touchesData', unit.key('touches-data'), { task, change })))
      return { problems: [] };

    await unit.predecessorsLanded();
    await unit.takeDatabaseTurn();
    for (;;) {
      await unit.takeTurnAlone();
      const verdict = await applyAndVerify(unit);
      if (verdict) return verdict;
      run.board.setGreen(task, change);
    }
  },
};

/** Returns nothing after a wait for the user. */
async function applyAndVerify(unit: Unit): Promise<Verdict | undefined> {
  const { onto, commit, conflicts } = await ontoLandedWork(unit);
  const change = { base: onto, head: commit };
  if (conflicts.length > 0) return { problems: unit.record(conflicted(conflicts)), merged: change };
  const delivered = unit.run.input.tasks.some(({ id, delivery }) => id === unit.id && delivery !== undefined);
  const input = { task: unit.id, work: unit.work, change, delivered };
  const result = await unit.steps.start('data', unit.key(`${NAME}/${commit}`), input);
  if ('gate' in result) return { problems: unit.record({ gates: [result.gate] }) };
  if ('doubt' in result) await askWhetherItRan(unit, input, result.doubt);
  else await unit.hold(`${result.unreachable}\nMend this and run again.`);
  return undefined;
}

/** Any other answer leaves the doubt, so the question comes again. */
async function askWhetherItRan(unit: Unit, input: DataInput, doubt: string): Promise<void> {
  const answer = await unit.ask(
    `${doubt}\nLook at the database. Answer "applied" if the whole change is there, or "not applied" if none of it is. If only a part is, restore the backup first.`,
  );
  const [, word] = /^\W*(applied|not applied)\W*$/i.exec(answer) ?? [];
  if (word) await unit.steps.start('settleData', unit.key('settle-data'), { ...input, ran: !/^not/i.test(word) });
}
