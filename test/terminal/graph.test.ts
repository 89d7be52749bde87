import { expect, test } from 'vitest';
import { mermaid } from '../../src/terminal/wording/mermaid.ts';
import { planJson, reading } from '../../src/terminal/wording/reading.ts';
import { headed } from '../plans/headed.ts';

const draw = (plan) => reading({ plan, notices: [] }, 80).map((line) => line.text ?? line);
const diamond = headed(
  'Base\nDepends on: none',
  'Left\nDepends on: 1\n\nRun: `npm test`',
  'Right\nDepends on: 1',
  'Top\nDepends on: 2, 3',
  'Deploy to production',
);

test('draws the graph with its reasons, commands, manual steps and cost', () => {
  expect(draw(diamond).slice(1).join('\n')).toBe(`  ●   1  Base
  │      starts at once
  ├─● 2  Left
  │ │    waits for 1: declared in the plan
  │ │    must pass: npm test
  ● │ 3  Right
  │ │    waits for 1: declared in the plan
  ●─╯ 4  Top
         waits for 2, 3: declared in the plan

Left to you
  Task 5, as it deploys: Deploy to production

What to expect
  Longest chain: 1 → 2 → 4 (3 of 4 units)
  17 agent turns if nothing is sent back: RED, GREEN and 2 reviews for each
    unit, plus 1 integration review
`);
});

test('a wide plan is sorted into steps, and fits 80 columns', () => {
  const wide = Array.from(
    { length: 199 },
    (_, at) => `${'word '.repeat(30)}\nDepends on: none\nFiles: ${'deep/'.repeat(20)}${at}.js`,
  );
  const lines = draw(headed(...wide, 'Verify everything works'));
  expect(lines).toEqual(expect.arrayContaining(['  Step 1 of 2: 199 units', '  Step 2 of 2: 1 unit']));
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test.each([
  [['A'], 5],
  [['A', 'B'], 10],
  [['A', 'B\nDepends on: 1'], 9],
  [['A\n- [x] Done'], 0],
])('%j takes %i turns', (tasks, total) => expect(planJson(headed(...tasks)).turns.total).toBe(total));

test('a title stays text in Mermaid', () => {
  expect(mermaid(headed('a"); click u1 `<b>` %%{x}%%'))[1]).toBe(
    '  u1("1 a#34;)#59; click u1 #60;b#62; #37;#37;#123;x#125;#37;#37;")',
  );
});
