import { expect, test } from 'vitest';
import { task, world } from '../support/world.ts';

test('a plan lands as one commit for each task, each after those that it needs', async () => {
  const it = await world({ plan: task(1) + task(2, 'Task 1') });
  await it.run(0);
  expect(it.commits().map((commit) => it.git('log', '-1', '--format=%s by %an', commit))).toEqual([
    'Add word 1 by Test',
    'Add word 2 by Test',
  ]);
  const { gates } = await it.task(2);
  expect(Object.fromEntries(gates.map(({ name, result }) => [name, result]))).toEqual({
    'pre-flight': 'pass',
    smoke: 'skipped',
    red: 'pass',
    tests: 'pass',
    integrity: 'pass',
    'spec-review': 'pass',
    'quality-review': 'pass',
    merge: 'pass',
  });
});
