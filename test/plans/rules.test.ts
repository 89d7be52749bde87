import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plans/index.ts';
import { code, headed } from './headed.ts';

const edges = ({ tasks }) => tasks.map(({ needs }) => needs.map(({ id, queued }) => (queued ? `${id}?` : id)).join());
const spelt = (title, file, text = 'work();') => `${title}\nFiles: ${file}\n${code(text)}`;
const PARSER = spelt('Read prices', 'Create `src/price-reader.ts`', 'export function parsePrice(text) {}');
const BANNER = spelt('Show a banner', 'Modify `web/banner.ts`');

test.each([
  [spelt('Total', 'Modify `lib/bill.ts`', 'parsePrice(line);'), '1', 'uses parsePrice'],
  [
    spelt('Total', 'Modify `lib/bill.ts`', "import * as p from '../src/price-reader.js';"),
    '1',
    'names price-reader.ts',
  ],
  [`${spelt('Total', 'Modify `lib/bill.ts`')}Follow Task 2's style.`, '2', 'its text names'],
  [spelt('Total', 'Modify `web/`'), '2', 'both write web/banner.ts'],
  [spelt('Total', 'Modify `**/banner.*`'), '2', 'both write web/banner.ts'],
  ['Verify everything works', '1,2', 'verifies'],
  [spelt('Describe it', 'Modify `README.md`'), '1,2', 'documents'],
  ['Wire it up\nFiles: Modify `lib/bill.ts`', '1,2', 'together'],
  ['Total\nFiles: `web/total.ts`', '1?,2?', 'nothing shows'],
  [spelt('Remove the old total', 'Modify `lib/bill.ts`'), '1,2', 'clears away'],
  ['Total\nFiles: Modify `lib/bill.ts`', '1?,2?', 'nothing shows'],
  ['Total\nFiles: Modify `lib/bill.ts`\n\nConsumes: `parsePrice`', '1', 'uses parsePrice'],
  ['Total', '1?,2?', 'names no file'],
])('%j waits for %s', (task, needs, reason) => {
  const plan = headed(PARSER, BANNER, task);
  expect(edges(plan)).toEqual(['', '', needs]);
  expect(plan.tasks[2].needs[0].reason).toContain(reason);
});

test.each([
  spelt('Total', 'Modify `web/*.css`'),
  spelt('Total', 'Modify `lib/bill.ts`', 'function parsePrice() {}\nparsePrice();'),
  `${spelt('Total', 'Modify `lib/bill.ts`')}Runs in parallel with Task 1.`,
  `Verify everything works\nDepends on: none\n\nCall \`parsePrice\` from Task 1.`,
])('%j waits for nothing', (task) => expect(edges(headed(PARSER, BANNER, task))).toEqual(['', '', '']));

test('a script orders the task that runs it', () => {
  const adds = spelt('Lint', 'Modify `package.json`', '"lint:css": "stylelint ."');
  expect(headed(adds, `${BANNER}Run: \`npm run lint:css\``).tasks[1].needs).toEqual([
    { id: '1', reason: 'runs lint:css, which that task adds' },
  ]);
});

test.each(['Project scaffolding', 'Define the shared types'])('%s comes before what follows', (title) => {
  expect(edges(headed(spelt(title, 'Create `base/one.ts`'), PARSER, BANNER))).toEqual(['', '1', '1']);
});

test('tasks that only add files to one folder overlap, until one names another', () => {
  const adds = (name, text = '') => `Write ${name}\nFiles: Create \`src/${name}.js\`\n\nAdd a function. ${text}`;
  expect(edges(headed(adds('add'), adds('sub'), adds('calc', 'It calls add and sub.')))).toEqual(['', '', '1,2']);
});

test('files of one folder that may exist already are no evidence', () => {
  expect(edges(headed('Policy\nFiles: `src/rules.js`', 'Funnel\nFiles: `src/manager.js`'))).toEqual(['', '1?']);
});

test('a queued edge does not stand in for a real one, which must outlive the planner', () => {
  const plan = headed('First', 'Second', 'Run the tests');
  expect(edges(plan)).toEqual(['', '1?', '1,2']);
  expect(plan.declaresOrder).toBe(false);
});

test('phases run in order, and only neighbours marked [P] overlap', () => {
  const plan = parsePlan(
    `## Phase 1: Base
- [ ] T001 Make the first thing
- [ ] T002 [P] Make a thing in a/one.js
- [ ] T003 [P] Make a thing in b/two.js
- [ ] T004 [P] Make another thing in b/two.js
- [ ] T005 Make the last thing
## Phase 2: More
- [ ] T006 [P] Make a thing in c/six.js
- [ ] T007 [P] Make a thing in d/seven.js
`,
    'tasks.md',
  );
  expect(edges(plan)).toEqual(['', 'T001', 'T001', 'T003', 'T002,T004', 'T005', 'T005']);
  expect(plan.declaresOrder).toBe(true);
});

test('two long phases are not joined pair by pair', () => {
  const phase = (n) =>
    `## Phase ${n}\n${Array.from({ length: 100 }, (_, at) => `- [ ] T${n * 100 + at} [P] Work\n`).join('')}`;
  expect(parsePlan(phase(1) + phase(2), 'tasks.md').tasks.flatMap(({ needs }) => needs)).toHaveLength(199);
});

test.each([
  ['Verify add and sub work together', true],
  ['Run the tests', true],
  ['Checkpoint - Ensure all tests pass', true],
  ['最終確認', true],
  ['运行所有测试', true],
  ['Abschließende Prüfung', true],
  ['Verify webhook signatures', false],
  ['Run tests in parallel', false],
  ['Run the tests and fix what fails', false],
  ['添加输入验证', false],
  ['検証ロジックを追加する', false],
])('%s only verifies: %s', (title, expected) => expect(headed(title).tasks[0].verifiesOnly).toBe(expected));
