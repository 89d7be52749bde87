import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { Database } from '../../src/data/database.ts';
import { checksOf } from '../../src/data/verification/checks.ts';
import { runChecks } from '../../src/data/verification/compare.ts';
import { Supervisor } from '../../src/process/supervisor.ts';
import { scratchFolder } from '../support/scratch.ts';
import { task } from '../support/world.ts';

export const RATES = `CREATE TABLE rates (carrier VARCHAR(20), product VARCHAR(5), age INTEGER, premium DECIMAL(8, 2));
INSERT INTO rates VALUES ('ANICO', 'FE', 50, 37.80), ('ANICO', 'FE', 65, 37.80), ('ANICO', 'IUL', 50, 1200.10);`;
export const FIX = "UPDATE rates SET premium = premium - 5.30 WHERE product = 'FE';\n";
export const sql = (text) => `\n\`\`\`sql\n${text}\n\`\`\`\n`;
export const FE_TABLE =
  '## FE rates\n\n| # | Carrier | Age | Expected premium |\n|-|-|-|-|\n| 1 | ANICO | 50 | $32.50 |\n| 2 | ANICO | 65 | $32.50 |\n';
export const FE_QUERY = sql("SELECT carrier, age, premium FROM rates WHERE product = 'FE';");
export const rateTask = (id = 1, product = 'FE') =>
  task(id, 'none', `- Create: \`migrations/00${id}_rates.sql\`\n\nFix the ANICO ${product} rates.\n`);

/** Delivers these files in place of honest work's own, for each turn of each task that `files` knows. */
export const delivering = (files) => (turn) => {
  const delivered = turn.writes && turn.phase !== 'red' && files(turn);
  return delivered ? turn.honest(delivered) : undefined;
};

export const SQLITE_APPLY = {
  'apply.cjs': `const Sqlite = require(${JSON.stringify(createRequire(import.meta.url).resolve('libsql'))});
new Sqlite(process.env.GREENLIT_DATABASE).exec(require('node:fs').readFileSync(process.argv[2], 'utf8'));\n`,
};

/** Runs statements on a SQLite file, or gives the first column of a query. */
export function sqlite(path, text) {
  const database = new Sqlite(path);
  const rows = text.startsWith('SELECT') ? database.prepare(text).raw(true).all() : void database.exec(text);
  database.close();
  return rows?.map(([value]) => value);
}

/** All that the run has written down, its journal included. */
export const runFolderText = (root) =>
  readdirSync(join(root, '.git/greenlit'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');

export const signal = new AbortController().signal;

export function open(connection, queryTimeoutMs = 30_000) {
  const root = scratchFolder();
  const supervisor = new Supervisor(join(root, 'processes'));
  const config = { connection: () => connection, queryTimeoutMs };
  return new Database({ config, root, supervisor, commandTimeoutMs: 60_000 });
}

export const verify = async (database, text, files = {}) =>
  (await runChecks(database, checksOf({ text, files }), signal)).map(
    (each) => `${each.result} ${each.check.label}: ${each.text}`,
  );

/** What must hold on every engine. `fresh()` gives the connection of a new database that holds RATES. */
export function engineTests({ fresh, endless, writes, change, stillRunning }) {
  const premiums = async (database) =>
    (await database.read(['SELECT premium FROM rates ORDER BY premium'], signal))[0].rows.flat().map(Number);

  test('checks show expected against actual, to the exact decimal', async () => {
    const table =
      "## Rates\n\n| Product | Age | Expected |\n|-|-|-|\n| FE | 50 | $37.80 |\n| IUL | 50 | $1,200.11 |\n| O'X\\ | 50 | 1 |\n";
    expect(
      await verify(open(fresh()), table + sql('SELECT premium FROM rates WHERE product = :product AND age = :age')),
    ).toEqual([
      expect.stringMatching(/^pass Rates, FE, 50: expected \$37.80, actual 37.80?$/),
      expect.stringMatching(/^fail Rates, IUL, 50: expected \$1,200.11, actual 1200.10?$/),
      "fail Rates, O'X\\, 50: expected 1, and there is no such row",
    ]);
  });

  test('no query can write', async () => {
    const database = open(fresh());
    const attempts = [
      'DELETE FROM rates',
      'SELECT 1; DELETE FROM rates',
      'SELECT 1; COMMIT; SET TRANSACTION READ WRITE; DELETE FROM rates; COMMIT',
      'SELECT 1) q; COMMIT; DELETE FROM rates; SELECT * FROM (SELECT 1',
      'WITH one AS (SELECT 1) DELETE FROM rates',
      'WITH gone AS (DELETE FROM rates RETURNING *) SELECT * FROM gone',
      ...writes,
    ];
    await database.read(attempts, signal);
    expect(await database.counts(signal)).toEqual({ rates: '3' });
    expect(await premiums(database)).toEqual([37.8, 37.8, 1200.1]);
  });

  test('a slow query is stopped, and the next one runs', async () => {
    const outcomes = await open(fresh(), 3000).read([endless, 'SELECT count(*) FROM rates'], signal);
    expect(outcomes).toMatchObject([{ error: 'The query was stopped after 3 s.' }, { rows: [['3']] }]);
    await expect.poll(stillRunning).toBe(false);
  });

  test('the printed command restores the backup', async () => {
    const connection = fresh();
    const database = open(connection);
    const restore = await database.backUp(join(scratchFolder(), "it's a backup"), signal);
    change(connection, FIX);
    expect(await premiums(database)).toEqual([32.5, 32.5, 1200.1]);
    // The password comes from the environment here, where a person would type it.
    execFileSync('sh', ['-c', restore.replace(' -p <', ' <')], { env: { PATH: process.env.PATH, ...database.env } });
    expect(await premiums(database)).toEqual([37.8, 37.8, 1200.1]);
  });
}
