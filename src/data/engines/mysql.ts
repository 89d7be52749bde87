import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection as Client } from 'mysql2/promise';
import { shellWords } from '../../model/shell.ts';
import { Unreachable } from '../connection.ts';
import { type Access, type Engine, MAX_ROWS, type Outcome, quoted, reasonOf, type Rows, timedOut } from './engine.ts';

async function connect({ connection, timeoutMs }: Access): Promise<Client> {
  const { createConnection } = await import('mysql2/promise');
  const url = new URL(connection.address);
  // With either, the URL could let one query carry several statements.
  for (const option of ['multipleStatements', 'flags']) url.searchParams.delete(option);
  const client = await createConnection({ uri: url.href, connectTimeout: timeoutMs });
  client.on('error', () => {});
  return client;
}

/** The server's own time limit cuts some queries short with no error, so a slow one is killed from outside. */
async function readOne(sql: string, access: Access): Promise<Outcome> {
  const client = await connect(access);
  const done = new AbortController();
  const signal = AbortSignal.any([access.signal, done.signal]);
  try {
    await client.query(`SET SESSION sql_select_limit = ${MAX_ROWS + 1}`);
    await client.query('SET SESSION TRANSACTION READ ONLY');
    await client.query('START TRANSACTION READ ONLY');
    const answered = client.query({ sql, rowsAsArray: true, typeCast: (field) => field.string('utf8') }).then(
      ([rows, fields]): Outcome => ({ columns: fields.map(({ name }) => name), rows: rows as Rows['rows'] }),
      (error: unknown): Outcome => ({ error: reasonOf(error) }),
    );
    const outcome = await Promise.race([answered, sleep(access.timeoutMs, undefined, { signal }).catch(() => {})]);
    if (outcome) {
      // The transaction's locks would hold up a migration.
      await client.query({ sql: 'ROLLBACK', timeout: access.timeoutMs });
      return outcome;
    }
    const killer = await connect(access);
    await killer.query({ sql: `KILL ${client.threadId}`, timeout: access.timeoutMs }).finally(() => killer.destroy());
    return timedOut(access.timeoutMs);
  } finally {
    done.abort();
    client.destroy();
  }
}

async function read(queries: string[], access: Access): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const sql of queries) {
    const outcome = await readOne(sql, access).catch((error: unknown) => new Unreachable(reasonOf(error)));
    access.signal.throwIfAborted();
    if (outcome instanceof Unreachable) throw outcome;
    outcomes.push(outcome);
  }
  return outcomes;
}

export const mysql: Engine = {
  title: 'MySQL or MariaDB',
  read,
  columnsQuery: `SELECT '', table_name, column_name, column_type FROM information_schema.columns WHERE table_schema = DATABASE()
    AND table_name IN (SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'VIEW')
    ORDER BY table_name, ordinal_position`,
  identifier: (name) => quoted(name, '`'),
  literal: (text) => quoted(text.replaceAll('\\', '\\\\'), "'"),
  env: ({ host, port, user, password, database }) => ({
    MYSQL_HOST: host,
    MYSQL_TCP_PORT: port,
    MYSQL_USER: user,
    MYSQL_PWD: password,
    MYSQL_DATABASE: database,
  }),
  // Option files are left unread, since a password or host in one would outrank the connection's.
  backup: [
    'sh',
    '-c',
    `"$(command -v mariadb-dump || echo mysqldump)" --no-defaults --protocol=tcp -h "$MYSQL_HOST" -P "$MYSQL_TCP_PORT" -u "$MYSQL_USER" \
      --single-transaction --routines --no-tablespaces --add-drop-database --result-file="$GREENLIT_BACKUP" --databases "$MYSQL_DATABASE"`,
  ],
  restore: ({ host, port, user }, file) =>
    `mysql --protocol=tcp ${shellWords('-h', host, '-P', port, '-u', user)} -p < ${shellWords(file)}`,
};
