import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plans/index.ts';
import { cutIntoLanes } from '../../src/plans/lanes/cut.ts';
import { splitPlan } from '../../src/plans/lanes/split.ts';
import { tablesChangedBy, tablesNamedIn } from '../../src/plans/lanes/tables.ts';
import { formUnits } from '../../src/plans/units.ts';
import { task } from '../support/world.ts';

const split = (text, count) => splitPlan(parsePlan(text, 'plan.md'), 'plan.md', count);
const ids = (part) => part?.tasks.map(({ id }) => id).join('');

test('any cut holds each piece once, and no need or holding crosses between lanes or points forward', () => {
  const spec = fc.record({
    needs: fc.array(fc.nat(), { maxLength: 2 }),
    holds: fc.subarray(['a', 'b'], { maxLength: 1 }),
  });
  fc.assert(
    fc.property(fc.array(spec, { minLength: 1, maxLength: 14 }), fc.integer({ min: 2, max: 4 }), (specs, count) => {
      const pieces = specs.map(({ needs, holds }, at) => ({
        id: `${at}`,
        holds,
        needs: at ? needs.map((n) => `${n % at}`) : [],
      }));
      const cut = cutIntoLanes(pieces, count);
      if ('most' in cut) {
        expect(cut.most).toBeLessThan(count);
        return void expect(cutIntoLanes(pieces, cut.most).lanes).toHaveLength(cut.most);
      }
      const { groundwork, lanes, joining } = cut;
      expect([...groundwork, ...lanes.flat(), ...joining].toSorted((a, b) => a.id - b.id)).toEqual(pieces);
      expect(lanes.filter((lane) => lane.length > 0)).toHaveLength(count);
      for (const part of [groundwork, ...lanes]) {
        const within = [...groundwork, ...part].map(({ id }) => id);
        expect(within).toEqual(expect.arrayContaining(part.flatMap(({ needs }) => needs)));
      }
      const held = lanes.flatMap((lane) => [...new Set(lane.flatMap(({ holds }) => holds))]);
      expect(new Set(held).size).toBe(held.length);
    }),
  );
});

test('lanes are balanced, with groundwork before and joining tasks after', () => {
  const parts = split(task(1) + task(2, 1) + task(3, 2) + task(4, 1) + task(5, 1) + task(6, '3, 4, 5'), 2);
  expect([parts.groundwork, ...parts.lanes, parts.joining].map(ids)).toEqual(['1', '23', '45', '6']);
  expect(parts.lanes[0]).toMatchObject({ after: ['1'], forbidden: { files: ['src/w4.js', 'src/w5.js'] } });
});

test('tasks that share a table or a folder stay in one lane', () => {
  const rates = 'It changes the `rates` table.\n';
  const plan =
    task(1, 'none', rates) +
    task(2) +
    task(3, 'none', rates) +
    task(4, 'none', '- Modify: `lib/`\n') +
    task(5, 'none', '- Modify: `lib/a.js`\n');
  expect(split(plan, 3).lanes.map(ids)).toEqual(['13', '2', '45']);
});

test('a lane read back has the units, text and preamble of the whole plan', () => {
  const items = [1, 2, 3, 4, 5, 6].map((n) => `- [ ] T00${n} [P] Write part ${n} in src/p${n}.js\n`);
  const tests =
    '### Task 1: Write failing tests for a\n\nDepends on: none\n\n- Test: `test/a.test.js`\n\n### Task 2: Implement a\n\nDepends on: 1\n\n- Create: `src/a.js`\n\n';
  for (const text of [`## Phase 1: Parts\n\n${items.join('')}`, tests + task(3)]) {
    const plan = parsePlan(`# Plan\n\nUse tabs.\n\n${text}`, 'plan.md');
    const lanes = splitPlan(plan, 'plan.md', 2).lanes.map((lane) => parsePlan(JSON.stringify(lane), 'lane.json'));
    const shape = ({ tasks }) => formUnits(tasks).map((unit) => [unit.members, unit.text, unit.files]);
    expect(lanes.flatMap(shape)).toEqual(shape(plan));
    expect(lanes[0].tasks.length).toBeGreaterThan(1);
    for (const lane of lanes) expect(lane.preamble).toContain('Use tabs.');
  }
});

test('a plan that cannot be cut says why', () => {
  expect(() => split(task(1) + task(2, 1), 2)).toThrow(/2 open units, and 2 needs 1 \(declared/);
  expect(() => split(task(1) + task(2), 3)).toThrow(expect.objectContaining({ hint: 'Use --split 2.' }));
});

test('a lane that was edited into nonsense is refused', () => {
  const [lane] = split(task(1) + task(2), 2).lanes;
  const read = (changes) => () =>
    parsePlan(JSON.stringify({ ...lane, tasks: [{ ...lane.tasks[0], ...changes }] }), 'l.json');
  expect(read({ needs: [{ id: '9', reason: '' }] })).toThrow('needs task 9');
  expect(read({ inHand: {} })).toThrow('The lane is not valid');
});

test.each([
  ['UPDATE public."Rates" r\nSET x = 1', ['rates']],
  ['insert or replace into e values (1); DELETE FROM `b`; drop table if exists c, d;', ['c', 'd', 'e', 'b']],
  ['CREATE UNIQUE INDEX i ON users (id); ALTER TABLE ONLY orders ADD x int', ['orders', 'users']],
  ['SELECT * FROM rates JOIN users; // update the cache', []],
])('SQL %j changes %j', (sql, tables) => expect(tablesChangedBy(sql)).toEqual(tables));

test('prose names tables too', () => {
  const text = 'Fix the rates table, the `f` and `b` tables and table `c`. Use a lookup table.\n**Tables:** d, e';
  expect(tablesNamedIn(text)).toEqual(['rates', 'f', 'b', 'c', 'd', 'e']);
});
