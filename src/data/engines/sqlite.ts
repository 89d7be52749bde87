import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { shellWords } from '../../model/shell.ts';
import { Unreachable } from '../connection.ts';
import { type Access, type Engine, MAX_ROWS, type Outcome, quoted, type Rows, timedOut } from './engine.ts';

const OPEN = `
  const open = () => {
    const database = new (require(process.argv[1]))(process.env.GREENLIT_DATABASE);
    database.exec('PRAGMA busy_timeout = 5000');
    return database;
  };`;

/** A float is given to 15 digits, as SQLite itself prints it. */
const READER = `${OPEN}
  const say = (value) => console.log(JSON.stringify(value));
  const text = (value) => value === null ? null : String(typeof value === 'number' ? +value.toPrecision(15) : value);
  for (const sql of JSON.parse(require('node:fs').readFileSync(0, 'utf8'))) {
    const database = open();
    try {
      database.exec('PRAGMA query_only = ON');
      const statement = database.prepare('SELECT * FROM (' + sql + '\\n) LIMIT ${MAX_ROWS + 1}').safeIntegers(true);
      for (const row of statement.raw(true).all()) say(row.map(text));
      say({ columns: statement.columns().map(({ name }) => name) });
    } catch (error) {
      say({ error: error.message });
    }
    database.close();
  }`;

const script = (source: string): string[] => [
  process.execPath,
  '--input-type=commonjs',
  '-e',
  source,
  createRequire(import.meta.url).resolve('libsql'),
];

/** A running SQLite query blocks its thread, so only ending a process of its own is sure to stop it. */
async function read(queries: string[], { connection, supervisor, timeoutMs, signal }: Access): Promise<Outcome[]> {
  const { address } = connection;
  // Opening would create it.
  if (!statSync(address, { throwIfNoEntry: false })?.isFile()) throw new Unreachable('The SQLite file does not exist.');
  const outcomes: Outcome[] = [];
  while (outcomes.length < queries.length) {
    const left = queries.slice(outcomes.length);
    let rows: Rows['rows'] = [];
    const ended = await supervisor.run({
      command: script(READER),
      cwd: dirname(address),
      env: { GREENLIT_DATABASE: address },
      input: JSON.stringify(left),
      timeoutMs: Math.min(timeoutMs * (left.length + 1), 2 ** 31 - 1),
      idleTimeoutMs: timeoutMs,
      signal,
      onLine(line, stream) {
        if (stream !== 'stdout') return;
        const said = JSON.parse(line) as Rows['rows'][number] | Outcome;
        if (Array.isArray(said)) return void rows.push(said);
        outcomes.push('error' in said ? said : { ...said, rows });
        rows = [];
      },
    });
    if (outcomes.length === queries.length) break;
    outcomes.push(ended.timedOut ? timedOut(timeoutMs) : { error: 'SQLite could not run the query.' });
  }
  return outcomes;
}

export const sqlite: Engine = {
  title: 'SQLite',
  read,
  columnsQuery: `SELECT '', t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND t.sql NOT LIKE 'CREATE VIRTUAL%' ORDER BY t.name, c.cid`,
  identifier: (name) => quoted(name, '"'),
  literal: (text) => quoted(text, "'"),
  env: () => ({}),
  backup: script(`${OPEN} open().prepare('VACUUM INTO ?').run(process.env.GREENLIT_BACKUP);`),
  restore: ({ address }, file) =>
    `${shellWords('rm', '-f', `${address}-wal`, `${address}-shm`, `${address}-journal`)} && ${shellWords('cp', file, address)}`,
};
