import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chance, Simulation } from './simulation.ts';

// For a longer search: PROPERTY_SEED=7 PROPERTY_SCALE=20 npx vitest run test/workflow/properties
const seed = Number(process.env.PROPERTY_SEED ?? 1);
const scale = Number(process.env.PROPERTY_SCALE ?? 1);
const timeout = 180_000 * scale;

const COMMON = [
  'red',
  'tests',
  'spec-reviewer',
  'quality-reviewer',
  'overseer',
  'integration',
  'merge',
  'minor',
  'shares',
  'idle',
];
const ORDER = [
  'planner',
  'reordered',
  'doubted',
  'has-smoke',
  'has-cross',
  'has-pre-flight',
  'cross-reviewer',
  'agrees',
  'has-database',
  'tagged',
  'touches',
  'owned',
];
const RARE = [
  'needs',
  'unready',
  'pre-flight',
  'smoke',
  'data',
  'data-doubt',
  'write-fails',
  'review-fails',
  'asks',
  'blocked',
  'aborts',
  'trespasses',
  'pauses',
  'user-commits',
];
const rates = (names, ...choices) => Object.fromEntries(names.map((name) => [name, fc.constantFrom(...choices)]));

/** An edge may point forward in the plan, since the plan's order is shuffled apart from the graph's. */
const graphs = (maxLength) =>
  fc
    .array(fc.record({ edges: fc.array(fc.nat(), { maxLength: 3 }), done: fc.nat(7), place: fc.nat(9) }), {
      minLength: 1,
      maxLength,
      size: 'max',
    })
    .map((nodes) =>
      nodes
        .map(({ edges, done, place }, index) => ({
          name: `t${index}`,
          needs: index === 0 ? [] : [...new Set(edges.map((edge) => `t${index - 1 - (edge % index)}`))],
          done: done === 7,
          place,
        }))
        .sort((a, b) => a.place - b.place),
    );

const scenarios = (maxTasks) =>
  fc.record({
    tasks: graphs(maxTasks),
    luck: fc.nat(),
    profile: fc.constantFrom('default', 'default', 'default', 'strict', 'two-stage', 'light', 'proof', 'contract'),
    jobs: fc.integer({ min: 1, max: 4 }),
    rounds: fc.integer({ min: 0, max: 5 }),
    odds: fc.record({
      ...rates(COMMON, 0, 0, 0.15, 0.4),
      ...rates(ORDER, 0, 0.4, 0.9),
      ...rates(RARE, 0, 0, 0.02, 0.08),
    }),
  });

function simulate({ luck, odds, jobs, rounds, profile }) {
  const happens = (what, key) => odds[what] > 0 && chance(luck, what, key) < odds[what];
  const delay = (step, key) => Math.floor(chance(luck, key) ** 3 * 40);
  return new Simulation({ happens, delay, jobs, rounds, profile });
}

/** A user who answers and changes `jobs` while the run is live, and stops it now and then. */
function meddler(run, luck, stopOdds) {
  let writes = 0;
  return () => {
    const roll = chance(luck, 'user', writes++);
    if (roll < 0.02) run.setJobs(1 + (writes % 4));
    else if (roll < 0.1) run.answerAll();
    return roll > 1 - stopOdds;
  };
}

const holds = (numRuns, ...property) =>
  fc.assert(fc.asyncProperty(...property), { seed, numRuns: numRuns * scale, endOnFailure: true });

test('the promises hold on any graph, with any outcomes, in any order', { timeout }, async () => {
  const results = new Set();
  await holds(250, scenarios(9), async (scenario) => {
    const run = simulate(scenario).beginJournal(scenario.tasks);
    const result = await run.finish(meddler(run, scenario.luck, 0.01));
    results.add(result);
    const calls = run.calls.length;
    expect(await run.runOnce()).toEqual({ result });
    expect(run.calls).toHaveLength(calls);
  });
  expect(results).toEqual(new Set(['passed', 'failed']));
});

test('they hold when the run is resumed from every prefix of its journal', { timeout }, async () => {
  await holds(25, scenarios(4), async (scenario) => {
    const run = simulate(scenario).beginJournal(scenario.tasks);
    const forks = [];
    const meddle = meddler(run, scenario.luck, 0);
    await run.finish(() => (forks.push(run.fork()), meddle()));
    for (const fork of forks) {
      await fork.finish();
      fork.journal.close();
    }
  });
});

test('they hold across new journals, which repeat no finished writer turn', { timeout }, async () => {
  const edits = fc.record({
    after: fc.nat(60),
    firstId: fc.integer({ min: 1, max: 3 }),
    test: fc.constantFrom('test', 'test', 'another'),
    retries: fc.boolean(),
    grows: fc.boolean(),
  });
  await holds(300, scenarios(6), fc.array(edits, { minLength: 1, maxLength: 6 }), async (scenario, changes) => {
    const tasks = [...scenario.tasks];
    const run = simulate(scenario).beginJournal(tasks);
    for (const { after, retries, grows, ...edit } of changes) {
      let writes = 0;
      await run.runOnce(() => writes++ === after);
      if (grows) tasks.push({ name: `t${tasks.length}` });
      const failed = run.units().filter(({ settled }) => retries && settled?.state === 'failed');
      run.beginJournal(tasks, { ...edit, retry: failed.map(({ id }) => run.nameOf(id)) });
    }
    await run.finish();
  });
});
