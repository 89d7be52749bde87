import { expect, test } from 'vitest';
import { rejection, source, world } from '../support/world.ts';

const unwired = rejection('Nothing exports the word', 'src/w1.js:1');

test("the integration review's findings are fixed through the gates and reviews", async () => {
  const it = await world({
    agent({ role, nth, read, honest }) {
      if (role === 'integration-reviewer' && !read('src/index.js')) return unwired;
      if (role !== 'fixer') return undefined;
      const changes = {
        'src/index.js': "export * from './w1.js';\n",
        ...source(1, nth === 1 ? "'broken'" : undefined),
      };
      return { ...honest(changes), commitMessage: 'Export the word' };
    },
    config: { limits: { rounds: 2 } },
  });
  await it.run(0);

  const [first, second] = it.turns({ role: 'fixer' });
  expect(first.prompt).toContain('[integration-reviewer] Nothing exports the word');
  expect(second.prompt).toMatch(/Nothing exports the word[^]*\[tests\][^]*says w1/);
  for (const role of ['spec-reviewer', 'quality-reviewer', 'integration-reviewer']) {
    expect(it.turns({ role, task: '' }).at(-1).prompt).toMatch(/Nothing exports the word[^]*\+export \* from/);
  }
  expect(it.git('log', '--format=%s', 'main..greenlit/plan')).toBe('Export the word\nAdd word 1');
  expect(it.landed('src/w1.js')).toContain("'w1'");
});

test('a finding that is never mended fails the run, and only the tasks stay on the branch', async () => {
  const it = await world({
    agent({ role, honest }) {
      if (role === 'integration-reviewer') return unwired;
      if (role === 'fixer') return honest({ 'notes.md': 'Will do.\n' });
    },
  });
  expect(await it.run(1)).toMatch(/Not landed[^]*Nothing exports the word[^]*--retry integration/);
  expect(await it.status()).toMatchObject({ state: 'failed', tasks: [{ state: 'landed' }] });
  expect(it.commits()).toHaveLength(1);

  const paid = it.turns().length;
  await it.run(1);
  expect(it.turns()).toHaveLength(paid);
});
