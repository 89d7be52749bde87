import { expect, test } from 'vitest';
import { carryOver } from '../../src/api/carry-over.ts';
import { knownIds } from '../../src/api/selection.ts';
import { RunRecord } from '../../src/model/fold.ts';
import { INTEGRATION } from '../../src/model/plan.ts';

const task = (id, title, more = {}) => ({ id, title, text: `Do ${title}`, needs: [], ...more });
const config = { test: 'npm test', jobs: 2, limits: {} };
const landed = { state: 'landed', change: { base: 'a', head: 'b' } };
const failed = { state: 'failed', reason: 'Refused.' };
const work = { stage: 'review', revivals: 0, rounds: 5, freeRounds: 1, looks: {} };

/** A landed, B failed, C is half done, and D, which needs C, has not begun. */
const [A, B, C, D] = [task('1', 'A'), task('2', 'B'), task('3', 'C'), task('4', 'D', { needs: [{ id: '3' }] })];
const STATES = [{ settled: landed }, { settled: failed, work }, { work }, {}];

function carry({ tasks = [A, B, C, D], before = [A, B, C, D], states = STATES, only = [], skip = [], ...more } = {}) {
  const record = new RunRecord([
    { type: 'planned', tasks: before.map((each, index) => ({ ...each, ...states[index] })) },
    { type: 'reviewed', task: '1', open: [{ task: '1', message: 'Naming' }] },
  ]);
  const course = { plan: { tasks }, config, selection: { only, skip }, retry: [], ...more };
  return carryOver(course, record, { plan: { tasks: before }, units: before, config });
}

const statesOf = ({ tasks }) => tasks.map(({ settled }) => settled?.state);

test('renumbered tasks keep their outcome, work and findings', () => {
  const carried = carry({ tasks: [task('1', 'New'), task('2', 'A'), task('3', 'B'), task('4', 'C')] });
  expect(carried.tasks.map(({ was }) => was)).toEqual([undefined, '1', '2', '3']);
  expect(carried.tasks.slice(1)).toMatchObject(STATES.slice(0, 3));
  expect(carried).toMatchObject({ findings: [{ task: '2' }], dropped: [] });
});

test("a new number in a task's heading or references is no rewording, and any other new number is", () => {
  const numbered = (id, need, limit) =>
    task(id, 'Cap', { text: `### ${id}. Cap\nAfter Task ${need}, allow ${limit}.` });
  const workOf = (now) => carry({ before: [numbered('2', 1, 2)], states: [{ work }], tasks: [now] }).tasks[0].work;
  expect(workOf(numbered('3', 2, 2))).toEqual(work);
  expect(workOf(numbered('3', 2, 3))).toBeUndefined();
});

test('tasks that say the same are matched in order', () => {
  const checks = (...ids) => ids.map((id) => task(id, 'Verify'));
  const { tasks } = carry({ before: checks('1', '2', '3'), tasks: checks('4', '5', '6') });
  expect(tasks.map(({ was }) => was)).toEqual(['1', '2', '3']);
});

test('an edited task starts afresh unless it has landed, and its old work is reported', () => {
  const carried = carry({ tasks: [A, B, C].map((each) => ({ ...each, text: 'Otherwise' })) });
  expect(statesOf(carried)).toEqual(['landed', undefined, undefined]);
  expect(carried.tasks.filter((each) => each.work)).toEqual([]);
  expect(carried.dropped.map(({ id }) => id)).toEqual(['2', '3']);
});

test('a new task with the number of a landed one has not landed', () => {
  expect(statesOf(carry({ tasks: [task('1', 'New')] }))).toEqual([undefined]);
});

test('the work of a removed or ticked task is reported', () => {
  const carried = carry({ tasks: [A, { ...C, done: true }] });
  expect(statesOf(carried)).toEqual(['landed', 'done']);
  expect(carried.dropped.map(({ id }) => id)).toEqual(['2', '3']);
});

test('a retry gives a failed task new rounds and new checks, and leaves a landed one alone', () => {
  const carried = carry({ retry: ['1', '2'] });
  expect(statesOf(carried)).toEqual(['landed', undefined, undefined, undefined]);
  expect(carried.tasks[1].work).toEqual({ stage: 'check', looks: {}, revivals: 1, rounds: 0, freeRounds: 0 });
});

test('changed settings check unlanded work again, but a change of jobs does not', () => {
  const carried = carry({ config: { ...config, test: 'make test' } });
  expect(statesOf(carried)).toEqual(['landed', undefined, undefined, undefined]);
  expect(carried.tasks.slice(1, 3).map((each) => each.work)).toEqual([
    { ...work, stage: 'check', revivals: 1 },
    { ...work, stage: 'check' },
  ]);
  expect(carry({ config: { ...config, jobs: 8 } })).toEqual(carry());
});

test('skip excuses an unlanded task and keeps its work', () => {
  const { tasks } = carry({ skip: ['1', '2'] });
  expect(tasks.slice(0, 2)).toMatchObject([
    { settled: landed },
    { settled: { state: 'skipped', excused: true }, work },
  ]);
});

test('only takes in what its tasks need, and hides no failure', () => {
  expect(statesOf(carry({ only: ['4'] }))).toEqual(['landed', 'failed', undefined, undefined]);
  expect(statesOf(carry({ only: ['3'] }))).toEqual(['landed', 'failed', undefined, 'skipped']);
});

test('a flag must name a task of the plan', () => {
  expect(knownIds('retry', ['1', 'integration'], { tasks: [A] })).toEqual(['1', INTEGRATION]);
  expect(() => knownIds('skip', ['integration'], { tasks: [A] })).toThrow('--skip names task integration');
});
