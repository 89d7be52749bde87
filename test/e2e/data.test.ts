import { execSync } from 'node:child_process';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal } from '../../src/drivers/embedded/journal.ts';
import { delivering, FE_QUERY, FE_TABLE, FIX, RATES, rateTask, sql, sqlite, SQLITE_APPLY } from '../data/rates.ts';
import { scratchFolder } from '../support/scratch.ts';
import { task, world } from '../support/world.ts';

const APPLY = 'node apply.cjs "$GREENLIT_MIGRATION"';
const FIRST = 'migrations/001_rates.sql';
const fixing = delivering((turn) => turn.task === '1' && { [FIRST]: FIX });
const dataGate = async (it, id = 1) => (await it.task(id)).gates.find(({ name }) => name === 'data');

async function rates({ files, config, apply = APPLY, ...rest } = {}) {
  const it = await world({
    plan: rateTask(),
    agent: fixing,
    files: { ...SQLITE_APPLY, '.gitignore': 'rates.db*\n', 'VERIFICATION.md': FE_TABLE + FE_QUERY, ...files },
    config: { database: { connection: 'rates.db', apply }, ...config },
    ...rest,
  });
  const path = join(it.root, 'rates.db');
  sqlite(path, RATES);
  return { ...it, path, premiums: () => sqlite(path, 'SELECT round(premium, 2) FROM rates') };
}

test('under strict, a rate fix and then code-only tasks pass their stages in order', async () => {
  const it = await rates({
    plan: rateTask() + task(2) + task(3),
    files: { 'smoke_test.sh': '#!/bin/sh\ntest -f src/greet.js\n' },
    config: { profile: 'strict', roles: { default: 'relay', 'cross-reviewer': 'relay' } },
  });
  expect((await it.greenlit('check', 'plan.md')).stdout).toContain(`Task 1: it writes ${FIRST}`);
  await it.run(0);

  const journal = new Journal(join(it.root, '.git/greenlit/runs/plan/journal.db'));
  const stages = journal.events().flatMap((event) => {
    if (event.type === 'gate' && event.task !== '@integration')
      return `${event.task} ${event.gate.name} ${event.gate.result}`;
    return event.type === 'backed-up' ? `${event.task} backup pass` : [];
  });
  journal.close();
  const order = (id, ...data) =>
    [
      'pre-flight',
      'red',
      'tests',
      'integrity',
      'spec-review',
      'quality-review',
      ...data,
      'smoke',
      'cross-review',
      'merge',
    ].map((name) => `${id} ${name} pass`);
  expect(stages).toEqual([...order(1, 'backup', 'data'), ...order(2), ...order(3)]);
  expect(it.turns({ role: 'pre-flight' }).map((turn) => [turn.task, /Rows: rates 3/.test(turn.prompt)])).toEqual([
    ['1', true],
  ]);
  expect(it.premiums()).toEqual([32.5, 32.5, 1200.1]);
  expect((await dataGate(it)).detail).toMatch(/2 of 2 checks.*expected \$32.50, actual 32.5.*rates 3 → 3/s);
  expect(it.turns().filter(({ prompt }) => prompt.includes('rates.db'))).toEqual([]);
});

test('a correction is applied as a new migration, and what has run does not run again', async () => {
  const wrong = FIX.replace('5.30', '5');
  const fixes = [
    { 'src/note.js': '\n' },
    { [FIRST]: FIX },
    { [FIRST]: wrong, 'migrations/002_rest.sql': FIX.replace('5.30', '0.30') },
  ];
  const agent = delivering(({ phase, nth }) => (phase === 'green' ? { [FIRST]: wrong } : fixes[nth - 1]));
  const it = await rates({ agent, config: { limits: { rounds: 3 } } });
  await it.run(0);
  const prompts = it.turns({ phase: 'fix' }).map(({ prompt }) => prompt);
  expect(prompts[0]).toContain(`${FIRST} has already run`);
  expect(prompts[1]).toContain('expected $32.50, actual 32.8');
  expect(prompts[2]).toContain('Put it back as it was');
  expect(it.premiums()).toEqual([32.5, 32.5, 1200.1]);
});

test('a failed task prints a restore command that works, and a retry asks whether it was used', async () => {
  const files = { 'VERIFICATION.md': FE_TABLE.replace('| 65 |', '| 70 |') + FE_QUERY };
  const it = await rates({ files, config: { limits: { rounds: 0 } } });
  const output = await it.run(1);
  const { restore, reason } = await it.task(1);
  expect(reason).toContain('there is no such row');
  expect(output).toContain(restore);
  expect((await it.greenlit('status')).stdout).toContain(restore);
  execSync(restore);
  expect(it.premiums()).toEqual([37.8, 37.8, 1200.1]);

  writeFileSync(join(it.root, 'VERIFICATION.md'), FE_TABLE + FE_QUERY);
  expect(await it.run(3)).toContain('An earlier try applied');
  await it.greenlit('answer', '1', 'Not applied.');
  await it.run(0);
  expect(it.premiums()).toEqual([32.5, 32.5, 1200.1]);
});

test('after a crash during the apply command, the user is asked and nothing runs twice', async () => {
  const mark = join(scratchFolder(), 'applied');
  const it = await rates({ apply: `${APPLY} && touch ${mark} && sleep 200` });
  const running = it.start('run', 'plan.md');
  await expect.poll(() => existsSync(mark), { timeout: 200_000 }).toBe(true);
  running.child.kill('SIGKILL');
  await running.ended;
  rmSync(mark);
  expect(await it.run(3)).toContain('was cut short');
  await it.greenlit('answer', '1', 'not sure');
  await it.run(3);
  await it.greenlit('answer', '1', 'applied');
  await it.run(0);
  expect([existsSync(mark), it.premiums()]).toEqual([false, [32.5, 32.5, 1200.1]]);
});

test('no connection pauses the task, and an agent finds the values of a table with no query', async () => {
  const lookup = (check, age) => ({
    check,
    table: 'rates',
    column: 'premium',
    where: [
      { column: 'product', value: 'FE' },
      { column: 'age', value: age },
    ],
  });
  const lookups = [lookup(1, 50), { ...lookup(2, 65), column: '32.50' }];
  const agent = (turn) => (turn.role === 'data-verifier' ? { lookups } : fixing(turn));
  const it = await rates({ files: { 'VERIFICATION.md': FE_TABLE }, agent });
  renameSync(it.path, `${it.path}.away`);
  expect(await it.run(3)).toContain('The SQLite file does not exist');
  expect(it.turns()).toEqual([]);
  renameSync(`${it.path}.away`, it.path);
  await it.run(0);
  expect(await dataGate(it)).toMatchObject({
    result: 'inconclusive',
    detail: expect.stringMatching(/1 of 2.*GAP FE rates, #2.*PASS FE rates, #1/s),
  });
  expect(it.turns({ role: 'data-verifier' }).map(({ prompt }) => prompt.includes('32.50'))).toEqual([false]);
});

test("tasks take turns at the database, and neither answers for the other's category", async () => {
  const iul = `## IUL rates\n${sql("SELECT premium FROM rates WHERE product = 'IUL'")}\nExpected: $900\n`;
  const second = { 'migrations/002_rates.sql': "UPDATE rates SET premium = 900 WHERE product = 'IUL';\n" };
  const it = await rates({
    plan: rateTask() + rateTask(2, 'IUL'),
    files: { 'VERIFICATION.md': FE_TABLE + FE_QUERY + iul },
    agent: delivering((turn) => (turn.task === '1' ? { [FIRST]: FIX } : second)),
  });
  const lines = (await it.run(0))
    .match(/task \d +(backed|landed as)/g)
    .map((line) => line.split(/ +/).slice(1, 3).join(' '));
  const [first, last] = [lines[0][0], lines[3][0]];
  expect(lines).toEqual([`${first} backed`, `${first} landed`, `${last} backed`, `${last} landed`]);
  expect([(await dataGate(it, first)).result, (await dataGate(it, last)).result]).toEqual(['inconclusive', 'pass']);
  expect(it.premiums()).toEqual([32.5, 32.5, 900]);
});

test('a migration in an untagged task is applied, and with no checks the gap is named', async () => {
  const it = await rates({ plan: task(1), files: { 'VERIFICATION.md': null } });
  expect(await it.run(0)).toContain('data inconclusive: VERIFICATION.md is missing');
  expect(it.premiums()).toEqual([32.5, 32.5, 1200.1]);
});

test('a database that only the environment names is left alone', async () => {
  const path = join(scratchFolder(), 'rates.db');
  sqlite(path, RATES);
  const it = await world({ plan: rateTask(), agent: fixing, env: { DATABASE_URL: path } });
  await it.run(0);
  expect((await dataGate(it)).result).toBe('skipped');
  expect(sqlite(path, 'SELECT min(premium) FROM rates')).toEqual([37.8]);
});

test.each(['connection', 'variable'])('a password given as database.%s is refused and not repeated', async (key) => {
  const it = await world({ config: { database: { [key]: 'postgres://me:hunter2@127.0.0.1/rates', apply: 'true' } } });
  const output = await it.run(2);
  expect(output).toContain(`database.${key}`);
  expect(output).not.toContain('hunter2');
});
