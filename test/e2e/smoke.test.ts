import { expect, test } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { source, task, world } from '../support/world.ts';

const smoke = (check) => ({ 'smoke_test.sh': `#!/bin/sh\n${check} && { echo "no connection"; exit 1; }\nexit 0\n` });
const smokeGate = ({ gates }) => gates.find(({ name }) => name === 'smoke').result;

test('its output goes back to the writer, who cannot loosen it even in a task that names it', async () => {
  const it = await world({
    plan: task(1, 'none', '- Modify: `smoke_test.sh`\n'),
    files: smoke('grep -rq BROKEN src'),
    agent: ({ writes, phase, honest }) =>
      writes && phase !== 'red'
        ? honest({ ...source(1, "'w1' /* BROKEN */"), 'smoke_test.sh': 'exit 0\n' })
        : undefined,
  });
  const output = await it.run(1);

  expect(it.turns({ phase: 'fix' })[0].prompt).toMatch(/\[smoke\][^]*no connection/);
  expect(it.commits()).toEqual([]);
  expect(await it.status()).toMatchObject({ confidence: 0, confidenceFlagged: true });
  expect(output).toContain('Confidence: 0 of 100, which is under 70');
  expect(output).not.toContain('no smoke_test.sh');
});

test('one that fails at the start costs no turn, unless the plan is meant to mend it', async () => {
  const it = await world({ plan: task(1) + task(2, '1'), files: smoke('[ ! -f src/w2.js ]') });
  expect(await it.run(2)).toMatch(/smoke test fails before any task[^]*no connection/);
  expect(it.turns()).toEqual([]);

  await it.run(0, '--accept-failures');
  expect((await it.status()).tasks.map(smokeGate)).toEqual(['inconclusive', 'pass']);
});

test('two tasks that pass it alone cannot land failing it together', async () => {
  const it = await world({
    plan: task(1) + task(2),
    files: smoke('[ "$(grep -rl PORT src | wc -l)" -gt 1 ]'),
    async agent({ role, phase, task: id, honest }) {
      if (phase === 'green') return honest(source(id, `'w${id}' /* PORT */`));
      // Both leave their reviews at once, so each meets the smoke test on a branch without the other.
      if (role === 'spec-reviewer') await expect.poll(() => it.turns({ role }).length, PATIENTLY).toBeGreaterThan(1);
    },
  });
  await it.run(0);

  expect(it.turns({ phase: 'fix' }).map(({ prompt }) => prompt.includes('no connection'))).toEqual([true]);
  expect(it.landed('src/w1.js') + it.landed('src/w2.js')).not.toMatch(/PORT[^]*PORT/);
});
