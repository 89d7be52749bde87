import { expect, test } from 'vitest';
import { describeRun } from '../../src/model/describe-run.ts';
import { RunRecord } from '../../src/model/fold.ts';
import { INTEGRATION } from '../../src/model/plan.ts';

const planned = (...tasks) => ({ type: 'planned', tasks: tasks.map((task) => ({ title: 'T', needs: [], ...task })) });
const work = (turns, rounds = 0) => ({ type: 'work', task: '1', work: { stage: 'check', turns, rounds } });
const gate = (name) => ({ type: 'gate', task: '1', gate: { name, result: 'pass' } });
const settled = (settlement) => ({ type: 'settled', task: '1', settlement });
const turn = (more) => ({ type: 'turn-ended', task: '1', role: 'implementer', ...more });
const landed = { state: 'landed', change: { base: 'a', head: 'b' } };

function status(events, live = true) {
  const record = new RunRecord([planned({ id: '1' }), ...events].map((event, seq) => ({ seq, at: 0, ...event })));
  return describeRun(record, { live, locate: (id) => id });
}

test('a run whose process is gone is paused, and so are its tasks', () => {
  const events = [{ type: 'started' }, work(0)];
  expect(status(events)).toMatchObject({ state: 'running', tasks: [{ state: 'running' }] });
  expect(status(events, false)).toMatchObject({ state: 'paused', tasks: [{ state: 'pending', stage: 'check' }] });
});

test('a task waits from its question to the answer', () => {
  const asked = [work(0), { type: 'asked', task: '1', question: 'Which?' }];
  expect(status(asked).tasks[0]).toMatchObject({ state: 'waiting', reason: 'Which?' });
  expect(status([...asked, { type: 'answered', task: '1' }]).tasks[0].state).toBe('running');
});

test('a gate that did not run on the latest work is skipped, never passed', () => {
  const { gates } = status([work(1), gate('red'), work(2), gate('tests'), work(3), settled({ state: 'failed' })])
    .tasks[0];
  expect(gates.filter(({ result }) => result !== 'skipped')).toEqual([{ name: 'red', result: 'pass' }]);
  expect(gates).toContainEqual(expect.objectContaining({ name: 'tests', result: 'skipped' }));
});

test('a landing that changed nothing is no commit', () => {
  expect(status([settled(landed)])).toMatchObject({ commits: 1, tasks: [{ commit: 'b' }] });
  const empty = status([settled({ state: 'landed', change: { base: 'a', head: 'a' } })]);
  expect(empty).toMatchObject({ commits: 0, tasks: [{ state: 'landed', commit: undefined }] });
});

test('spend adds up exactly, and tells unpriced turns from turns that never ran', () => {
  const run = status([...Array(10).fill(turn({ usage: { costUsd: 0.1 } })), turn({}), turn({ fault: {} })]);
  for (const spend of [run, run.tasks[0], run.byRole.implementer]) {
    expect(spend).toMatchObject({ costUsd: 1, turns: 11, unpricedTurns: 1 });
  }
});

test('elapsed time leaves pauses out', () => {
  const stretch = (from, to) => [
    { type: 'started', at: from },
    { type: 'ended', state: 'paused', at: to },
  ];
  expect(status([...stretch(100, 130), ...stretch(900, 905)]).elapsedMs).toBe(35);
});

test("a landed task's history follows it to its new number", () => {
  const reviewed = { type: 'reviewed', task: '1', open: [{ task: '1', message: 'Naming' }] };
  const renumbered = planned({ id: '1' }, { id: '2', was: '1', settled: landed });
  expect(status([work(3, 2), turn({}), reviewed, settled(landed), renumbered])).toMatchObject({
    tasks: [
      { rounds: 0, turns: 0 },
      { state: 'landed', rounds: 2, turns: 1 },
    ],
    findings: [{ task: '2', message: 'Naming' }],
  });
});

test("the integration review's question does not outlive its journal", () => {
  const asked = { type: 'asked', task: INTEGRATION, question: 'Which?' };
  expect(status([asked]).integration.state).toBe('waiting');
  expect(status([asked, planned({ id: '1' })]).integration.state).toBe('pending');
});
