import { expect, test } from 'vitest';
import { RunRecord } from '../../src/model/fold.ts';

const work = (task, stage, at) => ({ type: 'work', task, at, work: { stage, startedEarly: true } });
const turn = (task, at) => ({ type: 'turn-ended', task, at, role: 'implementer', usage: { costUsd: 2 } });
const fold = (events) =>
  new RunRecord([
    { type: 'planned', at: 0, tasks: ['1', '2'].map((id) => ({ id, needs: [] })) },
    { type: 'started', at: 0 },
    ...events,
  ]).accounts;

test('time is summed by stage, without waits for the user or pauses', () => {
  const { stageMs } = fold([
    work('1', 'red', 0),
    work('2', 'red', 0),
    work('1', 'green', 10),
    { type: 'asked', task: '2', at: 20 },
    { type: 'ended', at: 30 },
    { type: 'started', at: 1000 },
    work('1', 'check', 1005),
  ]);
  expect(stageMs).toEqual({ red: 30, green: 25 });
});

test("waste is the mending of a predecessor's fix, and all work on a task that is then skipped", () => {
  const { wasted } = fold([
    work('1', 'green', 0),
    work('2', 'green', 0),
    turn('1', 1),
    turn('2', 1),
    { type: 'sent-back', task: '1', free: true, at: 2 },
    turn('1', 3),
    { type: 'sent-back', task: '1', free: false, at: 4 },
    turn('1', 5),
    { type: 'settled', task: '2', settlement: { state: 'skipped' }, at: 6 },
  ]);
  expect(wasted).toEqual({ turns: 2, costUsd: 4 });
});
