import { expect, test } from 'vitest';
import { daemon, sleepers } from '../support/processes.ts';
import { source, world } from '../support/world.ts';

test('a silent turn is ended and tried again on its own work, at the cost of no round', async () => {
  const { command, pids } = sleepers();
  const found = [];
  const it = await world({
    config: { limits: { idleTimeout: '8s' } },
    agent({ phase, nth, write, read }) {
      if (phase !== 'green') return;
      if (nth > 1) return void found.push(pids(), read('src/w1.js'));
      write(source(1, "'half done'"));
      return { shell: `${daemon(`exec ${command}`)}; ${command}` };
    },
  });
  await it.run(0);
  expect([found, it.turns({ phase: 'fix' })]).toEqual([[[], expect.stringContaining('half done')], []]);
});

test('an agent that always hangs fails its task after a bounded number of tries', async () => {
  const { command, pids } = sleepers();
  const it = await world({ config: { limits: { agentTimeout: '1s' } }, agent: () => ({ shell: command }) });
  expect(await it.run(1)).toContain('agentTimeout');
  expect(pids()).toEqual([]);
});

test('children that hold the output of an agent or a suite hold nothing up', async () => {
  const { command, pids } = sleepers();
  const it = await world({
    config: { test: `${command} & node --test` },
    agent: ({ honest }) => ({ ...honest(), shell: daemon(`exec ${command}`, { stdio: 'inherit' }) }),
  });
  await it.run(0);
  expect(pids()).toEqual([]);
});

test('a suite that never ends is ended, and is no pass', async () => {
  const { command, pids } = sleepers();
  const it = await world({ config: { test: command, limits: { testTimeout: '1s' } } });
  expect(await it.run(2)).toMatch(/testTimeout|timed out/);
  expect([pids(), it.turns()]).toEqual([[], []]);
});
