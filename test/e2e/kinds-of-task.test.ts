import { expect, test } from 'vitest';
import { approval, PROJECT, task, world } from '../support/world.ts';

const done = (summary, more) => ({ status: 'done', summary, ...more });
const gate = ({ gates }, name) => gates.find((each) => each.name === name).result;

test('work with no failing test lands only if the spec reviewer accepts the reason', async () => {
  const it = await world({
    plan: `### Task 1: Write the manual\n\nDepends on: none\n\nSay how to greet.\n\n${task(2)}`,
    config: { limits: { rounds: 0 } },
    agent({ role, task: id, phase, write }) {
      if (phase === 'red') return done('No test', { noTest: id === '1' ? 'Only prose' : 'Too simple' });
      if (phase === 'green') write(id === '1' ? { 'MANUAL.md': 'Call greet().\n' } : { 'src/w2.js': '// Untested\n' });
      if (phase) return done('Write it');
      if (role === 'spec-reviewer' && id === '2') {
        return { verdict: 'rejected', criteria: [{ text: 'No test was possible', status: 'FAIL' }] };
      }
    },
  });
  await it.run(1);
  expect(it.turns({ role: 'spec-reviewer', task: '1' })[0].prompt).toContain('<reason-for-no-test>\nOnly prose');
  expect(it.turns({ role: 'quality-reviewer', task: '1' })[0].prompt).not.toContain('Only prose');
  const [manual, untested] = (await it.status()).tasks;
  expect([manual.state, gate(manual, 'red'), gate(manual, 'tests')]).toEqual(['landed', 'skipped', 'pass']);
  expect(untested).toMatchObject({ state: 'failed', reason: expect.stringContaining('No test was possible') });
});

test('in an empty repository the first task brings the test command, and a last one only verifies', async () => {
  const it = await world({
    plan: `${task(1)}### Task 2: Final verification\n\nRun the whole suite.\n`,
    files: Object.fromEntries(Object.keys(PROJECT).map((path) => [path, null])),
    agent({ task: id, writes, honest }) {
      if (!writes) return approval('src/w1.js:1');
      return id === '1' ? honest({ 'package.json': PROJECT['package.json'] }) : done('All passes');
    },
  });
  expect(await it.run(0)).toMatch(/task 2 +no change/);
  const [first, last] = (await it.status()).tasks;
  expect(it.turns()[0].prompt).toContain('no test command yet');
  expect([gate(first, 'red'), gate(first, 'tests'), gate(last, 'tests')]).toEqual(['pass', 'pass', 'pass']);
  expect(last.state).toBe('landed');
  expect(it.commits()).toEqual([first.commit]);
});
