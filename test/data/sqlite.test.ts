import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lookupSql } from '../../src/data/lookup.ts';
import { scratchFolder } from '../support/scratch.ts';
import { engineTests, FE_QUERY, FE_TABLE, open, RATES, signal, sql, sqlite, verify } from './rates.ts';

function fresh() {
  const path = join(scratchFolder(), 'rates.db');
  sqlite(path, RATES);
  return path;
}

engineTests({
  fresh,
  change: sqlite,
  endless: 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n',
  writes: ['PRAGMA query_only = OFF', 'SELECT 1; PRAGMA query_only = OFF; DELETE FROM rates'],
  stillRunning: () =>
    new RegExp(`^ *${process.pid} .*query_only`, 'm').test(String(execFileSync('ps', ['-Ao', 'ppid,args', '-ww']))),
});

test('a missing file is not created', async () => {
  const path = join(scratchFolder(), 'absent.db');
  await expect(open(`sqlite:///${path}`).counts(signal)).rejects.toThrow('does not exist');
  expect(existsSync(path)).toBe(false);
});

const at = (age) => `SELECT premium FROM rates WHERE product = 'FE' AND age = ${age}`;
const TABLE = FE_TABLE.replace('$32.50', '**$37.80**');

test.each([
  ['one query for the table', TABLE + FE_QUERY],
  ['the query first', TABLE.replace('\n\n', `\n${FE_QUERY}\n`)],
  ['a heading for the query', `${TABLE}\n### Query\n${FE_QUERY}`],
  ['a query for each row', TABLE + sql(`${at(50)};\n${at(65)};`)],
  ['numbered queries', TABLE + sql(`-- Test #2\nSELECT 37.8;\n-- #1: it's FE\n${at(50)};\n-- #3\nSELECT 0`)],
  ['a linked file', `${TABLE}\nSee [the query](checks/fe.sql).`, { 'checks/fe.sql': `\uFEFF${at(':age')};\r\n` }],
  ['a file named after the category', TABLE, { 'verification/fe-rates.sql': at('{age}') }],
  [
    'a column of queries',
    `| Query | Expected | Notes |\n|-|-|-|\n| \`${at(50)}\` | 37.8 | x |\n| ${at(65)}; | 32.5 | |`,
  ],
  ['no table', `${sql(at(50))}Expected: $37.80\n${sql(at(65))}**Expected:** 32.50`],
  ['an unrelated table', `| Owner | Since |\n|-|-|\n| Billing | 2024-01-02 |\n\n${TABLE}${FE_QUERY}`],
])('VERIFICATION.md with %s', async (_, text, files = {}) => {
  expect(await verify(open(fresh()), text, files)).toEqual([
    expect.stringMatching(/^pass .*actual 37.8$/),
    expect.stringMatching(/^fail .*32.50?, actual 37.8$/),
  ]);
});

test.each([
  [FE_TABLE.replace('$32.50', '$X.XX') + FE_QUERY, 'the expected value is not filled in'],
  [FE_TABLE, 'it has no query'],
  [`${FE_TABLE}\nQuery: gone.sql`, 'gone.sql was not found'],
  [FE_TABLE + sql('DELETE FROM rates'), 'its SQL is not a query'],
  [
    FE_TABLE + sql('SELECT carrier, premium FROM rates'),
    "its query's columns do not tell this row from another. Name them as the table does",
  ],
])('a gap is named (%#)', async (text, gap) => {
  expect((await verify(open(fresh()), text))[0]).toBe(`gap FE rates, #1, ANICO, 50: ${gap}`);
});

test("an agent's lookup reads a stored column, and cannot pick out the expected value", async () => {
  const database = open(fresh());
  const schema = await database.schema(signal);
  const check = { keys: { Age: '50' }, expected: '$32.50' };
  const build = (changes) =>
    lookupSql({ table: 'rates', column: 'premium', joins: [], where: [], ...changes }, check, schema, database.engine);
  const where = (column, value, operator = '=') => ({ where: [{ column, operator, value }] });
  expect(build(where('carrier', "x' UNION SELECT 32.5 --")).sql).toBe(
    `SELECT "rates"."premium" FROM "rates" WHERE "rates"."carrier" = 'x'' UNION SELECT 32.5 --'`,
  );
  for (const cheat of [
    { column: '32.50' },
    { table: '(SELECT 32.5 AS premium)' },
    where('premium', '1'),
    where('age', '32.5'),
    where('age', '33', '<'),
  ])
    expect(build(cheat)).toHaveProperty('fault');
});
