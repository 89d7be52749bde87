import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plans/index.ts';

const planOf = (bodies) =>
  parsePlan(bodies.map((body, index) => `### Task ${index + 1}: T\n${body}\n`).join(''), 'plan.md');
const needsOf = (bodies) => planOf(bodies).tasks.map((task) => task.needs.map((need) => need.id).join());
const FREE = 'Depends on: none';

test.each([
  ['**Depends on:** Task 1, Task 3', '1,3'],
  ['**Depends on**: Task 1 and 2', '1,2'],
  ['- Depends on: Tasks 1-3', '1,2,3'],
  ['Depends on: Task 1 through Task 2, and 4.', '1,2,4'],
  ['Depends on: 2–4', '2,3,4'],
  ['Depends on: [1, 2]', '1,2'],
  ['Depends on: 1 (not 2), `3` [see Task 4]', '1,3'],
  ['Depends on: [Task 2](#task-2) passing, for its 3 helpers', '2'],
  ['Depends on: Task 1 - 2 helpers come from it', '1'],
  ['Depends on: Task 1; runs in parallel with Task 2', '1'],
  ['Depends on: Task 1 (not the UI), Task 2', '1,2'],
  ['Depends on: Task 1 before it can start, and Task 2', '1,2'],
  ['Depends on:\n- Task 1: the parser\n- Task 2', '1,2'],
  ['Depends on: Task 1\nSee Task 2 for the style.', '1'],
  ['**Size:** S | **Depends on:** Task 2 | **Blocks:** Task 3', '2'],
  ['Depends on: None — like Task 1', ''],
  ['Depends on: none\nExport the helper.', ''],
  ['Depends on: all previous tasks', '1,2,3,4'],
  ['Dependencies: zod 4', '1,2,3,4'],
  ['Says nothing.', '1,2,3,4'],
])('%j', (line, expected) => expect(needsOf([FREE, FREE, FREE, FREE, line]).at(-1)).toBe(expected));

test('each edge keeps its reason, and reading a file orders nothing', () => {
  const { tasks } = planOf(['Files: a.js', `${FREE}\nFiles: Read \`a.js\``, 'Depends on: 2\nFiles: a.js', '']);
  expect(tasks.map((task) => task.needs)).toEqual([
    [],
    [],
    [
      { id: '2', reason: 'declared in the plan' },
      { id: '1', reason: 'both write a.js' },
    ],
    [{ id: '3', reason: 'comes earlier, and this task names no file', queued: true }],
  ]);
});

test('declared needs win over plan order', () => {
  expect(needsOf(['Depends on: 2\nFiles: a.js', 'Files: a.js', ''])).toEqual(['2', '', '1']);
});

test('a need for a group is a need for its tasks', () => {
  const { tasks } = parsePlan(`## Task 1: G\n### Task 1.1: A\n### Task 1.2: B\n## Task 2: C\nDepends on: Task 1`, 'p');
  expect(tasks.map((task) => [task.id, ...task.needs.map((need) => need.id)])).toEqual([
    ['1.1'],
    ['1.2', '1.1'],
    ['2', '1.1', '1.2'],
  ]);
});

test('1,000 tasks get 999 edges', () => {
  expect(planOf(Array(1000).fill('Files: a.js')).tasks.flatMap((task) => task.needs)).toHaveLength(999);
});

test.each([
  [['', 'Depends on: Task 9'], 'unknown-task', 4, 'Task 2 depends on Task 9'],
  [['', '### Task 1: Again'], 'duplicate-task', 4, 'the first is on line 1'],
  [['Depends on: 2', 'Depends on: 3', 'Depends on: 2'], 'dependency-cycle', 4, ': Task 2 → Task 3 → Task 2.'],
  [['Depends on: 1'], 'dependency-cycle', 2, 'Task 1 → Task 1'],
])('refuses %j', (bodies, code, line, message) => {
  expect(() => planOf(bodies)).toThrow(
    expect.objectContaining({ code, place: { file: 'plan.md', line }, message: expect.stringContaining(message) }),
  );
});

test('any acyclic declarations give an acyclic graph that orders every two writers of a file', () => {
  const task = fc.record({
    rank: fc.nat(9),
    needs: fc.option(fc.array(fc.nat(7), { maxLength: 2 }), { freq: 2 }),
    file: fc.nat(3),
  });
  const property = fc.property(fc.array(task, { minLength: 1, maxLength: 8 }), (specs) => {
    const { tasks } = planOf(
      specs.map(({ rank, needs, file }) => {
        const ids = needs?.filter((index) => specs[index]?.rank < rank).map((index) => index + 1);
        return `Files: f${file}.js\n${ids ? `Depends on: ${ids.join(', ') || 'none'}` : ''}`;
      }),
    );
    const above = tasks.map(({ needs }) => {
      const found = new Set(needs.map(({ id }) => id - 1));
      for (const index of found) for (const { id } of tasks[index].needs) found.add(id - 1);
      return found;
    });
    for (const [later, spec] of specs.entries()) {
      expect(above[later].has(later)).toBe(false);
      for (const [earlier, other] of specs.slice(0, later).entries()) {
        if (spec.file !== other.file) continue;
        expect(above[later].has(earlier) || above[earlier].has(later)).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
