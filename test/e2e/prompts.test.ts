import { expect, test } from 'vitest';
import { task, world } from '../support/world.ts';

const REVIEWERS = ['spec-reviewer', 'quality-reviewer', 'integration-reviewer'];

test('each role is given what it needs, and nothing that it should not see', async () => {
  const it = await world({
    plan: `Words are lower case.\n\n${task(1)}Only the first.\n\n${task(2, 'Task 1')}Only the second.\n`,
    files: { 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': 'No semicolons.\n', 'strict.md': 'Mind the locale.\n' },
    config: { prompts: { 'quality-reviewer': 'strict.md' } },
    agent: ({ writes, honest }) =>
      writes ? { ...honest(), summary: 'TRUST ME', commitMessage: 'Add it, TRUST ME' } : undefined,
  });
  await it.run(0);

  for (const { role, phase, task: id, prompt } of it.turns()) {
    expect(prompt).toContain(`\n# ${role}: ${phase || 'review'}${id && `, task ${id}`}\n`);
    expect(prompt).toMatch(/Use tabs\.[^]*No semicolons\.[^]*Words are lower case\./);
    expect(prompt).not.toMatch(/plan\.md|read the plan/i);
    expect(prompt).toContain('"abort"');
    expect(prompt.includes('Mind the locale.')).toBe(role === 'quality-reviewer');
    expect(prompt.includes('Only the first.')).toBe(id === '1');
    expect(prompt.includes('Only the second.')).toBe(id === '2');
  }

  const [red, green] = it.turns({ role: 'implementer', task: '2' });
  expect([red.phase, green.phase]).toEqual(['red', 'green']);
  expect(green.session).toBe(red.session);
  expect(red.prompt).toContain("Task 1: Add word 1\n  src/w1.js\n    export const word = () => 'w1';");
  expect(red.prompt).toMatch(/least code[^]*Mock only[^]*Do not commit, push[^]*"blocked"[^]*npm test/);
  expect(green.prompt).toMatch(/test\/w2\.test\.js: says w2[^]*read your own diff[^]*"commitMessage"/);

  const reviews = it.turns({ writes: false });
  expect(new Set(it.turns().map(({ session }) => session)).size).toBe(2 + reviews.length);
  for (const { prompt } of reviews) expect(prompt).not.toContain('TRUST ME');
  const [spec, quality, integration] = REVIEWERS.map(
    (role) => it.turns({ role, task: role === REVIEWERS[2] ? '' : '2' })[0].prompt,
  );
  for (const prompt of [spec, quality]) {
    expect(prompt).toMatch(/tests: pass[^]*\+export const word = \(\) => 'w2'/);
    expect(prompt).not.toContain("'w1'");
  }
  expect(integration).toMatch(/Task 1: Add word 1[^]*Task 2: Add word 2[^]*\+.*'w1'[^]*\+.*'w2'/);
});
