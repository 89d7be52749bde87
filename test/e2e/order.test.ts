import { expect, test } from 'vitest';
import { source, task, world } from '../support/world.ts';

/** Nothing here says which task needs which, so the rules can only queue them. */
const undeclared = (...ids) =>
  ids.map((id) => `### Task ${id}: Say word ${id}\n\nIt answers with its own name.\n\n`).join('');

function signal() {
  let give;
  return Object.assign(new Promise((resolve) => (give = resolve)), { give });
}

test('the planner works while the first task is written, frees queued tasks and adds a missed need', async () => {
  const firstBegan = signal();
  const thirdBegan = signal();
  const it = await world({
    plan: undeclared(1, 2, 3),
    async agent(turn) {
      if (turn.role === 'planner') {
        await firstBegan;
        return {
          order: [
            { task: 3, needs: [] },
            { task: '2', needs: [{ id: 'Task 3', reason: 'calls it' }] },
          ],
        };
      }
      if (turn.phase !== 'red') return;
      turn.found = turn.read('src/w3.js');
      if (turn.task === '3') thirdBegan.give();
      if (turn.task === '1') await Promise.all([firstBegan.give(), thirdBegan]);
    },
  });
  expect(await it.run(0)).toContain('The planner says: 3: calls it');
  expect(it.turns({ task: '2', phase: 'red' })[0].found).toContain('w3');
  expect((await it.task(2)).dependsOn).toEqual(['3']);
  expect(it.turns({ role: 'planner' })).toMatchObject([{ task: '' }]);
  await it.run(0, '--skip', '1');
  expect(it.turns({ role: 'planner' })).toHaveLength(1);
});

test.each([
  ['gives no report', () => ({ stdout: 'I think it is fine.' })],
  ['edits a file', (turn) => (turn.write({ 'notes.md': 'x' }), { order: [{ task: '2', needs: [] }] })],
])("when the planner %s, the rules' order stands", async (_, planner) => {
  const it = await world({
    plan: undeclared(1, 2),
    agent: (turn) => (turn.role === 'planner' ? planner(turn) : undefined),
  });
  expect(await it.run(0)).toContain("the rules' order stands");
  expect((await it.task(2)).dependsOn).toEqual(['1']);
});

test("the planner's questions are one batch, hold only the tasks that they name, and reach each of those", async () => {
  const questions = [
    { text: 'Upper or lower case?', tasks: ['2'] },
    { text: 'Which file?', tasks: ['3'] },
  ];
  const it = await world({
    plan: undeclared(1, 2, 3),
    agent: ({ role }) => (role === 'planner' ? { questions } : undefined),
  });
  expect(await it.run(3)).toMatch(/1\. Upper or lower case\?\s+2\. Which file\?/);
  expect(await it.states()).toEqual(['landed', 'waiting', 'pending']);
  await it.greenlit('answer', '2', 'Lower, in src');
  await it.run(0);
  for (const task of ['2', '3']) {
    for (const role of ['implementer', 'spec-reviewer'])
      expect(it.turns({ task, role })[0].prompt).toContain('Lower, in src');
  }
});

test('a writer that needs another task starts again after it, with its work, at no cost in rounds', async () => {
  const asked = signal();
  const it = await world({
    plan: task(1) + task(2),
    config: { limits: { rounds: 0 } },
    async agent(turn) {
      if (turn.task === '2' && turn.phase === 'red') await asked;
      if (turn.task !== '1' || turn.phase !== 'green') return;
      turn.found = [turn.read('src/w2.js'), turn.read('src/w1.js')];
      if (turn.nth === 1) return { status: 'blocked', summary: 'Needs a word', needs: ['9'] };
      if (turn.nth > 2) return;
      turn.write(source(1, "'half'"));
      asked.give();
      return { status: 'blocked', summary: 'Needs a word', needs: ['2'] };
    },
  });
  await it.run(0);
  const [, corrected, again] = it.turns({ task: '1', phase: 'green' });
  expect(corrected.prompt).toContain('9 is not the id of another task');
  expect(again.found).toEqual([expect.stringContaining("'w2'"), expect.stringContaining('half')]);
  expect(it.commits().map((commit) => it.git('log', '-1', '--format=%s', commit))).toEqual([
    'Add word 2',
    'Add word 1',
  ]);
});

test('a need that would make a cycle becomes a question', async () => {
  const it = await world({
    plan: task(1) + task(2, 'Task 1'),
    agent: ({ task, phase, nth }) =>
      task === '1' && phase === 'red' && nth === 1 ? { status: 'blocked', summary: 'Stuck', needs: ['2'] } : undefined,
  });
  expect(await it.run(3)).toContain('needs task 2 first, which in turn waits for this task');
  await it.greenlit('answer', '1', 'Go on without it');
  await it.run(0);
});
