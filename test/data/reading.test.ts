import { expect, test } from 'vitest';
import { databaseTags } from '../../src/data/tags.ts';
import { isUnfilled, matches } from '../../src/data/values.ts';

test.each([
  ['$32.50', '32.5', '32.51'],
  ['$1,200.10/mo', '1200.1', '1.2001'],
  ['1.200,10 €', '1200.10', '1.2'],
  ['32,50', '32.5', '3250'],
  ['1,234', '1234', '1.234'],
  ['($5.00)', '-5', '5'],
  ['−$5', '-5.00', '5'],
  ['9007199254740993', '9007199254740993', '9007199254740992'],
  ['0.0000001', '1e-7', '0'],
  ['16 rows', '16', '17'],
  ['4.5%', '4.50', '45'],
  ['00501', '00501', '501'],
  ['>= 10', '10', '9.99'],
  ['< 0', '-1', '0'],
  ['true', 't', '0'],
  ['NULL', null, '0'],
  ['0', '0.00', null],
  ['2024-01-02', '2024-01-02 00:00:00', '2024-01-02 00:00:01'],
])('%s is %s and not %s', (expected, right, wrong) => {
  expect([matches(expected, right), matches(expected, wrong)]).toEqual([true, false]);
});

test('placeholders are told from values', () => {
  const values = ['0', 'X', 'none', '$1', '-1', '[1]'];
  expect(['', 'TBD', '$___', '$X.XX', '?', '[fill in]', '—', ...values].filter((each) => !isUnfilled(each))).toEqual(
    values,
  );
});

test('tasks are tagged from their files and text, unless the config says otherwise', () => {
  const tasks = [
    ['Fix rates', 'db/migrate/001_rates.rb'],
    ['Correct the 16 FE rates in the database'],
    ['Run UPDATE rates SET premium = 1'],
    ['Refactor the query builder, which reads from the database', 'src/db/query.ts'],
    ['Write a migration guide', 'docs/migrations/v2.md'],
    ['Add a fixture', 'test/fixtures/rates.sql'],
  ].map(([title, path], at) => ({ id: `${at + 1}`, title, text: '', files: path ? [{ path, action: 'create' }] : [] }));
  expect(Object.keys(databaseTags(tasks))).toEqual(['1', '2', '3']);
  expect(Object.keys(databaseTags(tasks, { tasks: { 1: false, 4: true } }))).toEqual(['2', '3', '4']);
});
