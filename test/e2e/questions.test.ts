import { expect, test } from 'vitest';
import { task, world } from '../support/world.ts';

test('a question or a block holds up only its task and its dependents, and the answer reaches the reviewers', async () => {
  const it = await world({
    plan: task(1) + task(2, 'Task 1') + task(3) + task(4),
    agent({ task: id, phase, nth }) {
      if (id === '1' && phase === 'red' && nth === 1)
        return { status: 'question', summary: 'Unsure', question: 'Which case?' };
      if (id === '3' && phase === 'green' && nth === 1) return { status: 'blocked', summary: 'No licence' };
    },
  });
  expect(await it.run(3)).toMatch(/Which case\?[^]*greenlit answer 1[^]*Blocked: No licence[^]*greenlit answer 3/);
  expect(await it.states()).toEqual(['waiting', 'pending', 'waiting', 'landed']);

  await it.greenlit('answer', '1', 'Lower case');
  await it.greenlit('answer', '3', 'Use MIT');
  await it.run(0);
  const [asked, ...after] = it.turns({ task: '1' });
  expect(after[0].session).toBe(asked.session);
  for (const { prompt } of after) expect(prompt).toContain('Asked: Which case?\nAnswer: Lower case');
  expect((await it.status()).tasks).toMatchObject(Array(4).fill({ state: 'landed', rounds: 0 }));
});

test('any role can abort with a cause, and goes on once the user has answered', async () => {
  const causes = {
    implementer: 'missing_input',
    'spec-reviewer': 'outside_role',
    'quality-reviewer': 'guardrail',
    'integration-reviewer': 'low_confidence',
  };
  const it = await world({
    agent({ role, prompt }) {
      if (!prompt.includes(`Doubt of the ${role}`))
        return { abort: { cause: causes[role], detail: `Doubt of the ${role}` } };
    },
  });
  expect(await it.run(3)).toContain('missing input: Doubt of the implementer');
  await it.greenlit('answer', '1', 'Go on');
  expect(await it.run(3)).toMatch(/outside role: Doubt of the spec-reviewer[^]*guardrail: Doubt of the quality/);
  expect(it.commits()).toEqual([]);
  await it.greenlit('answer', '1', 'Go on');
  expect(await it.run(3)).toContain('low confidence: Doubt of the integration-reviewer');
  await it.greenlit('answer', 'integration', 'Go on');
  await it.run(0);
  expect(it.turns({ phase: 'fix' })).toEqual([]);
});
