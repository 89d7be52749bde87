import { describe, expect, test } from 'vitest';
import { INTEGRATION } from '../../src/model/plan.ts';
import { EarlyStarts } from '../../src/workflow/early-starts.ts';
import { Simulation } from './simulation.ts';

/** `{ 'tests b': 2 }` makes that happen to task b the first two times that it could. */
function scripted(counts, settings = {}) {
  const happens = (what, key, name) => counts[`${what} ${name}`]-- > 0;
  return new Simulation({ happens, ...settings });
}

const slowReviewsOf = (...names) => ({
  delay: (step, key, name) => (step === 'review' && names.includes(name) ? 200 : 0),
});
const turnsOf = (run, task) =>
  run.calls.filter(({ step, name }) => step === 'write' && name === task).map(({ input }) => input);
const phasesOf = (run, task) => turnsOf(run, task).map(({ phase }) => phase);
const pair = [{ name: 'a' }, { name: 'b', needs: ['a'] }];

describe('early starts', () => {
  const join = [{ name: 'a' }, { name: 'b' }, { name: 'c', needs: ['a', 'b'] }];

  test('a task starts on a clean merge of its unlanded predecessors', async () => {
    const run = scripted({}, slowReviewsOf('a', 'b')).beginJournal(join);
    expect(await run.finish()).toBe('passed');
    const [{ work }] = turnsOf(run, 'c');
    expect(work.startedEarly).toBe(true);
    expect(Object.keys(run.commits.tree(work.change.base)).sort()).toEqual(['a', 'b']);
  });

  test('the depth shrinks once most recent reviews reject, and grows back as they approve', () => {
    const early = new EarlyStarts(4);
    const after = (...outcomes) => outcomes.map((rejected) => (early.reviewed(rejected), early.depth));
    expect(after(...Array(9).fill(true))).toEqual([4, 4, 4, 4, 3, 2, 1, 0, 0]);
    expect(after(false, false, false, false)).toEqual([1, 2, 3, 4]);
  });

  test('it waits while they conflict', async () => {
    const run = scripted({ 'shares a': 1, 'shares b': 1 }, slowReviewsOf('a', 'b')).beginJournal(join);
    expect(await run.finish()).toBe('passed');
    const [{ work }] = turnsOf(run, 'c');
    expect(run.commits.tree(work.change.base).shared).toBe(run.commits.tree(run.world.branch).shared);
  });

  test.each([
    [1, 0, ['red', 'green']],
    [2, 1, ['red', 'green', 'fix']],
  ])('only a failure that remains on landed work costs a round (%i failing checks)', async (fails, rounds, phases) => {
    const run = scripted({ 'tests b': fails }, slowReviewsOf('a')).beginJournal(pair);
    expect(await run.finish()).toBe('passed');
    expect([run.unit('b').work.rounds, phasesOf(run, 'b')]).toEqual([rounds, phases]);
  });

  test("a predecessor's fix is merged under its dependent, which is not rewritten", async () => {
    const run = scripted({ 'spec-reviewer a': 1 }, slowReviewsOf('a')).beginJournal(pair);
    expect(await run.finish()).toBe('passed');
    expect([phasesOf(run, 'a'), phasesOf(run, 'b')]).toEqual([
      ['red', 'green', 'fix'],
      ['red', 'green'],
    ]);
    expect(run.commits.tree(turnsOf(run, 'b')[0].work.change.base).a).not.toBe(run.commits.tree(run.world.branch).a);
  });

  test('work on a predecessor that fails is kept and does not land', async () => {
    const run = scripted({ 'review-fails a': 1 }, slowReviewsOf('a')).beginJournal([...pair, { name: 'c' }]);
    expect(await run.finish()).toBe('failed');
    expect(run.unit('b').settled).toMatchObject({ state: 'skipped', ref: 'refs/work/2' });
    expect(Object.keys(run.commits.tree(run.world.branch))).toEqual(['c']);
  });
});

test('rounds 1 to 3 go to the implementer, each later one to a fresh fixer, and then the task fails', async () => {
  const run = scripted({ 'quality-reviewer a': Infinity }).beginJournal([{ name: 'a' }]);
  expect(await run.finish()).toBe('failed');
  const writers = turnsOf(run, 'a').map(({ work }) => work.writer);
  expect(writers.map(({ role }) => role)).toEqual([...Array(5).fill('implementer'), 'fixer', 'fixer']);
  expect(new Set(writers.map(({ conversation }) => conversation)).size).toBe(3);
  expect(run.unit('a').settled.reason).toContain('after 5 rounds');
});

test('a question holds up only its task and the dependents', async () => {
  const run = scripted({ 'asks a': 1 }, { jobs: 1 }).beginJournal([...pair, { name: 'c' }]);
  expect(await run.runOnce()).toEqual({ faults: [] });
  expect(['a', 'b', 'c'].map((name) => run.unit(name).settled?.state)).toEqual([undefined, undefined, 'landed']);
  expect(await run.finish()).toBe('passed');
  expect(turnsOf(run, 'a')[1].work.answers).toEqual([{ question: 'red a', answer: 'Go on.' }]);
});

test('the integration review that ran beside the last task reviews is not repeated', async () => {
  const run = scripted({}, slowReviewsOf('b')).beginJournal(pair);
  expect(await run.finish()).toBe('passed');
  const reviews = run.events.filter(({ type }) => type === 'reviewed').map(({ task }) => task);
  expect(reviews).toEqual(['1', '1', INTEGRATION, '2', '2']);
});

describe('a new journal', () => {
  test('gives a renumbered task its own turns, not those of the task that had its number', async () => {
    const tasks = [{ name: 'a' }, { name: 'b' }];
    const run = scripted({ 'pauses a': 1 }).beginJournal(tasks);
    await run.runOnce();
    expect(await run.beginJournal(tasks, { firstId: 2 }).finish()).toBe('passed');
  });

  test('reviews the branch again when tasks have landed since the integration fix began', async () => {
    const run = scripted({ [`integration ${INTEGRATION}`]: 1, [`asks ${INTEGRATION}`]: 1 });
    await run.beginJournal([{ name: 'a' }]).runOnce();
    await run.beginJournal(pair).runOnce(() => run.unit('b').settled !== undefined);
    expect(await run.beginJournal(pair).finish()).toBe('passed');
  });

  test('still has a conflict resolved when the task ran out of rounds on it', async () => {
    const counts = { 'merge b': 10, 'shares a': 1, 'shares b': 1, 'pauses a': 1 };
    const tasks = [{ name: 'a' }, { name: 'b' }];
    const delay = (step, key, name) => (name === 'b' && run.drives > 1 && !run.unit('a').settled ? 200 : 0);
    const run = scripted(counts, { rounds: 0, delay }).beginJournal(tasks);
    await run.runOnce(() => run.unit('b').work?.freeRounds === 10);
    expect(await run.finish()).toBe('failed');
    expect(run.unit('b').settled.reason).toContain('conflicts');
    expect(await run.beginJournal(tasks, { retry: ['b'] }).finish()).toBe('passed');
  });
});
