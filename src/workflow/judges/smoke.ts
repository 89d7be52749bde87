import { conflicted } from '../merge-queue.ts';
import { type Judge, ontoLandedWork } from './judge.ts';

export const smoke: Judge = {
  name: 'smoke',
  async judge(unit) {
    if (!unit.run.input.smoke) {
      return {
        problems: unit.record({ gates: [{ name: 'smoke', result: 'skipped', detail: 'There is no smoke_test.sh.' }] }),
      };
    }
    const { onto, commit, conflicts } = await ontoLandedWork(unit);
    const merged = { base: onto, head: commit };
    if (conflicts.length > 0) return { problems: unit.record(conflicted(conflicts)), merged };
    return { problems: unit.record(await unit.steps.start('smoke', unit.key(`smoke/${commit}`), merged)) };
  },
};
