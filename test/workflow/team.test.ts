import { expect, test } from 'vitest';
import { chance, Simulation } from './simulation.ts';

const tasks = Array.from({ length: 12 }, (_, at) => ({ name: `t${at}` }));

test.each([1, 9])('with %i jobs, no GREEN starts before twelve coders are cleanly RED', async (jobs) => {
  const happens = (what, key) => what === 'red' && chance(key) < 0.15;
  const delay = (step, key) => Math.floor(chance(step, key) * 20);
  const run = new Simulation({ profile: 'contract', jobs, happens, delay }).beginJournal(tasks);
  // The simulation asserts that no more writers than this are ever at work.
  run.mostJobs = Math.min(jobs, 5);
  expect(await run.finish()).toBe('passed');

  const checks = run.calls.filter(({ step }) => step === 'checkRed');
  expect(checks.length).toBeGreaterThan(tasks.length);
  expect(run.calls.findIndex(({ input }) => input.phase === 'green')).toBeGreaterThan(run.calls.indexOf(checks.at(-1)));
});
