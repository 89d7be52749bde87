import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readDraft } from '../../src/plans/dialects/index.ts';
import { parsePlan, readPlan } from '../../src/plans/index.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { SAMPLES } from './samples.ts';

const read = (plan) => readDraft(typeof plan === 'string' ? plan : JSON.stringify(plan), 'stdin');
const ids = (plan) => read(plan).tasks.map((task) => task.id);
const titles = (plan) => read(plan).tasks.map((task) => task.title);
const named = (references) =>
  references?.map(({ id, through }) => (through && through !== id ? `${id}-${through}` : id));

test.each(SAMPLES)('$dialect is told by its content, and gives the one model', ({ dialect, text }) => {
  const plan = parsePlan(text, 'stdin');
  expect(plan.dialect).toBe(dialect);
  expect(plan.preamble).toContain('Say a phrase of two words.');
  expect(plan.tasks.map((task) => /src\/w\d/.exec(task.text)[0])).toEqual(['src/w1', 'src/w2', 'src/w3']);
  const needsOf = (id) =>
    plan.tasks.find((task) => task.id === id).needs.flatMap((need) => [need.id, ...needsOf(need.id)]);
  expect(new Set(needsOf(plan.tasks[2].id))).toEqual(new Set([plan.tasks[0].id, plan.tasks[1].id]));
  expect(parsePlan(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'stdin')).toEqual(plan);
});

test.each([
  '- [ ] T1 A\n\x1B[32m- [ ] T2 B\x1B[0m',
  '---\ntodos:\n- content: A\n-\u00A0content:\u00A0B\n---',
  '// Shop\n{ "tasks": [{ "title": "A" }, { "title": "B", "dependencies": [null, 1] },] }',
])('what was pasted or edited by hand loses no task: %j', (text) => {
  expect(parsePlan(text, 'stdin').tasks.map(({ title }) => title)).toEqual(['A', 'B']);
});

describe('task headings', () => {
  test.each([
    ['## 任务1：解析\n## 任务二：输出', ['1', '二']],
    ['## Задача 1. Разбор\n## Tâche 2 : Sortie', ['1', '2']],
    ['# Tasks: Shop\n## Task 1: A\n## Task N+1: B\n## Task Final: C', ['1', 'N+1', 'Final']],
    ['### Iteration 1: A\n- [ ] a\n- [ ] b\n### Iteration 2: B\n- [ ] c', ['1', '2']],
  ])('%j', (text, expected) => expect(ids(text)).toEqual(expected));

  test.each([
    ['- `make test` - all of it\n- Lint: `make lint`\n- see the `Makefile`', ['make test', 'make lint']],
    ['```sh\n# first\n$ make \\\ntest\nmake lint\n```\n```json\n{}\n```', ['make test', 'make lint']],
    ['```\ncd web\nnpm test\n```', ['set -e\ncd web\nnpm test']],
  ])('validation commands: %j', (body, commands) => {
    expect(read(`## Validation Commands\n${body}\n### Task 1: A\n- \`other\``).validation).toEqual(commands);
  });

  test('a phase with no task is named', () => {
    expect(read('## Phase 1\n### Task 1: A\n## Phase 2\nAdd docs.').notes).toEqual([expect.stringMatching(/line 3/)]);
  });
});

describe('spec-kit', () => {
  test('ids, markers and legends', () => {
    const { tasks, notes } = read(
      '- [P] = parallel\n- [X] T001 [P] [US2] A\n- [ ] **T006b** B (optional)\n  - [ ] step\n- [ ] [T007] C\n- [ ] T007 D\n## Checks\n- [ ] T001-T007 pass',
    );
    expect(tasks).toMatchObject([
      { id: 'T001', title: 'A', done: true, parallel: true, story: 'US2', form: 'line' },
      { id: 'T006b', done: false, optional: true, form: 'item', body: '  - [ ] step' },
      { id: 'T007', title: 'C' },
      { id: 'T007_2', title: 'D' },
    ]);
    expect(notes).toEqual([expect.stringContaining('T007_2'), expect.stringContaining('line 8')]);
  });

  test('tasks may be headings', () => {
    expect(read('### T01 [P]: Add src/a.js\n### T02: B').tasks).toMatchObject([
      { id: 'T01', parallel: true, form: 'heading', files: [{ path: 'src/a.js' }] },
      { id: 'T02' },
    ]);
  });

  test.each([
    ['Tests (T001-T002) before code (T003)', [[], [], ['T001-T002']]],
    ['T001 blocks T002, T003', [[], ['T001'], ['T001']]],
    ['T001 → T002 → T003', [[], ['T001'], ['T002']]],
    ['T002 depends on T001; T003 does not depend on T002', [[], ['T001'], []]],
    ['T003 before T001. T002 needs T009', [[], [], []]],
  ])('Dependencies: %s', (line, expected) => {
    const { tasks } = read(`- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C\n## Dependencies\n- ${line}`);
    expect(tasks.map((task) => named(task.stated))).toEqual(expected);
  });

  test.each([
    ['Create the model in src/models/user.py.', 'create src/models/user.py'],
    ['Edit `a.ts:27-57` and src\\b.ts (see docs/c.md)', 'write a.ts, write src/b.ts, read docs/c.md'],
    ['Add POST /api/users and/or `user.save` for Node.js per https://x.dev/a.md', ''],
    ['模型在src/Models/A.cs中', 'write src/Models/A.cs'],
    [
      'Fill `tests/__init__.py`, **Makefile** and (.gitignore)',
      'write tests/__init__.py, write Makefile, write .gitignore',
    ],
    ['Run quickstart.md validation', 'read quickstart.md'],
    ['Add a page\n  in app/(shop)/[id].tsx', 'write app/(shop)/[id].tsx'],
  ])('files in prose: %j', (words, expected) => {
    const { files } = read(`- [ ] T001 ${words}`).tasks[0];
    expect(files.map(({ action, path }) => `${action} ${path}`).join(', ')).toBe(expected);
  });

  test("a phase's text reaches its tasks, and details that are not indented stay with theirs", () => {
    const { tasks } = read(
      '## One\nGoal.\n- [ ] T1 A\n\n```\ncode\n```\n- [ ] T2 B\n\n**Checkpoint**: up\n## Two\n- [ ] T3 C',
    );
    expect(tasks.map(({ phase }) => phase)).toEqual(['One', 'One', 'Two']);
    expect(tasks[0].text).toMatch(/Goal[^]*Checkpoint[^]*code/);
    expect(tasks[1].text).not.toContain('code');
  });

  test('boxes that an open fence swallows are named', () => {
    expect(read('- [ ] T1 A\n\n```\n- [ ] T2 B').notes).toEqual([expect.stringMatching(/code .* line 3/)]);
  });
});

describe('Kiro and OpenSpec', () => {
  test.each(['', '  '])('subtasks, indented by %j, get the text of their parent', (indent) => {
    const { tasks } = read(`- [ ] 1. Models\n  - Use SQL\n${indent}- [x] 1.1 A\n${indent}- [-] 1.2 B\n- [ ] 2. C`);
    expect(tasks).toMatchObject([
      { id: '1.1', done: true, groups: ['1'], text: expect.stringContaining('Use SQL') },
      { id: '1.2', done: false },
      { id: '2', groups: [] },
    ]);
  });

  test('a parent of optional subtasks is work itself', () => {
    const { tasks, notes } = read('- [ ] 1. A\n- [ ]* 1.1 Test it\n- [ ] 1.2* Test more');
    expect(tasks.map(({ id, optional, stated }) => [id, optional, named(stated)])).toEqual([
      ['1', undefined, []],
      ['1.1', true, ['1']],
      ['1.2', true, ['1']],
    ]);
    expect(notes).toEqual([expect.stringContaining('Task 1:')]);
  });

  test('waves are the full order', () => {
    const waves = '```json\n{ "waves": [{ "tasks": ["1", "3"] }, { "tasks": ["2", "9"] }] }\n```';
    const { tasks } = read(
      `# Implementation Plan\n- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n## Task Dependency Graph\n${waves}`,
    );
    expect(tasks.map((task) => named(task.declared))).toEqual([[], ['1', '3'], []]);
  });

  test('a box with no number is a task too, and an unknown need is noted', () => {
    const plan = read('# Tasks: Shop\n- [ ] 1.1 A\n- [ ] B\n- [ ] 1.10 C\n  - Depends on: 1.1, FR-2');
    expect(plan.tasks.map(({ id, stated }) => [id, named(stated)])).toEqual([
      ['1.1', []],
      ['1.1a', []],
      ['1.10', ['1.1']],
    ]);
    expect(plan.notes).toEqual([expect.stringContaining('FR-2')]);
  });

  test('the files beside the plan are context, cut only with a word, and never through a link', async () => {
    const folder = scratchFolder();
    const design = 'A line of design.\n'.repeat(9000);
    writeFiles(folder, {
      'tasks.md': '- [ ] 1.1 A',
      'design.md': design,
      'specs/shop/spec.md': 'Sell.',
      private: 'Secret.',
    });
    symlinkSync('private', join(folder, 'proposal.md'));
    const { preamble, notes } = await readPlan(join(folder, 'tasks.md'), { shownAs: 'change/tasks.md' });
    expect(preamble).toMatch(/The rest is in change\/design\.md[^]*Sell\./);
    expect(preamble).not.toContain('Secret');
    expect(preamble.length).toBeLessThan(61_000);
    expect(notes).toContainEqual(expect.stringMatching(/design\.md is long/));
  });
});

describe('plans that are data', () => {
  test('Task Master: statuses, subtasks, unknown fields and tags', () => {
    const tasks = [
      { id: 1, title: 'A', status: 'done' },
      { id: '2', title: 'B', status: 'deferred' },
      {
        id: 3,
        title: 'C',
        status: 'review',
        dependencies: ['1.2', '3.1'],
        risk: 'Slow.',
        subtasks: [{ id: 1, title: 'Sub', details: 'Deep.' }],
      },
    ];
    expect(read({ tasks }).tasks).toMatchObject([
      { done: true },
      { done: false, setAside: 'it is deferred' },
      { done: false, declared: [{ id: '1' }], text: expect.stringMatching(/Slow\.[^]*Sub[^]*Deep\./) },
    ]);
    const tagged = read({ other: { tasks: [{ id: 9, title: 'X' }] }, master: { tasks } });
    expect(tagged.tasks).toEqual(read({ tasks }).tasks);
    expect(tagged.notes[0]).toMatch(/master .* not other/);
  });

  test('Ralph takes its stories by priority', () => {
    const userStories = [10, 1, 2].map((priority) => ({
      id: `S${priority}`,
      title: 'A',
      priority,
      passes: priority === 2,
    }));
    expect(read({ userStories }).tasks).toMatchObject([
      { id: 'S1' },
      { id: 'S2', done: true },
      { id: 'S10', stated: [{ id: 'S1' }] },
    ]);
  });

  test('Cursor: values that YAML would refuse, or folds', () => {
    const todos =
      '- id: a\n  content: Fix: this\n    and that\n- id: b\n  content: >-\n    One\n    line\n  status: cancelled';
    expect(read(`---\ntodos:\n${todos}\n---\nBody.`).tasks).toMatchObject([
      { title: 'Fix: this and that' },
      { title: 'One line', setAside: 'it is cancelled' },
    ]);
  });

  test('broken JSON is refused with its line', () => {
    expect(() => read('{\n"tasks": [\n}')).toThrow(
      expect.objectContaining({ code: 'plan-unreadable', place: { file: 'stdin', line: 3 } }),
    );
  });
});

test.each([
  '1. A\n2. B',
  '1. A\n- detail\n1. B',
  '- [ ] A\n  - [ ] step\n- [x] B',
  '---\ntodos: []\n---\n# Shop\n## Prerequisites\n- [x] P\n## To-dos\n- [ ] A\n- [ ] B',
  '# Shop\n## Context\n1. Why\n## Steps\n1. A\n2. B\n## Verification\n1. Look',
  '# Shop\n## Changes\n### 1. A\n1. step\n### 2. B\n## Acceptance criteria\n- [ ] Works',
  '# Shop\n## Step 1: A\n- [ ] step\n## Step 2: B',
  '# Shop\n## Phase 1: X\n### Step 1: A\n## Phase 2: B',
  '# Shop\n## Phase 1: X\n- [ ] A\n## Phase 2: Testing\n- [ ] B',
  '# Shop\n## Context\nWhy.\n## Changes\n### A\n### B\n## Verification\nLook.',
])('a plan with no fixed form: %j', (text) => {
  expect(titles(text)).toEqual(['A', 'B']);
  expect(read(text).notes[0]).toMatch(/is read as a task/);
});

test.each([
  '',
  '# Notes\n- milk\n- eggs',
  '# Shop\nIt sells.\n## Installation\n1. Clone it\n2. Start it\n## Licence\nMIT',
  '# Report\n## 1. Introduction\nText.\n## 2. Results\nText.',
  '# Contributing\n## Steps\n1. Fork it',
  '# Plan\n```\n- [ ] A\n```',
  '{ "name": "shop", "tasks": ["build"] }',
])('no plan: %j', (text) => expect(() => read(text)).toThrow(expect.objectContaining({ code: 'no-tasks' })));

test.each([
  ['one long line', `- [ ] ${'a/['.repeat(1_500_000)}`, 1],
  ['open fences', `# Task 1: A\n${'```js\n'.repeat(20_000)}`, 1],
  ['deep lists', Array.from({ length: 500 }, (_, at) => `${'  '.repeat(at)}- [ ] a`).join('\n'), 'plan-too-large'],
  ['deep JSON', '{"a":'.repeat(100_000), 'plan-unreadable'],
  ['empty lines', '\n'.repeat(300_000), 'plan-too-large'],
  [
    'a phase copied to each task',
    `## A\n${'x'.repeat(100_000)}\n${'- [ ] a\n'.repeat(600)}## B\n- [ ] b`,
    'plan-too-large',
  ],
])('%s get an answer', (_, text, expected) => {
  let answer;
  try {
    answer = read(text).tasks.length;
  } catch (error) {
    answer = error.code;
  }
  expect(answer).toBe(expected);
});
