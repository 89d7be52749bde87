import { shellWords } from '../../model/shell.ts';
import { Unreachable } from '../connection.ts';
import { type Access, type Engine, MAX_ROWS, type Outcome, quoted, reasonOf, timedOut } from './engine.ts';

const CANCELLED = '57014';
/** For the server's own time-out to be heard, before the line is taken for dead. */
const GRACE_MS = 5000;
const SSL_OPTIONS = ['sslmode', 'sslcert', 'sslkey', 'sslrootcert'];

async function read(queries: string[], { connection, timeoutMs, signal }: Access): Promise<Outcome[]> {
  const { default: pg } = await import('pg');
  const client = new pg.Client({
    connectionString: connection.address,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: timeoutMs + GRACE_MS,
    types: { getTypeParser: () => String },
  });
  client.on('error', () => {});
  const close = (): void => void client.end().catch(() => {});
  signal.addEventListener('abort', close);
  try {
    await client.connect();
    const outcomes: Outcome[] = [];
    for (const sql of queries) {
      await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = ${timeoutMs}`);
      // The extended protocol takes one statement only, so none can end the transaction and go on.
      const query = { text: `SELECT * FROM (${sql}\n) q LIMIT ${MAX_ROWS + 1}`, queryMode: 'extended' };
      outcomes.push(
        await client.query({ ...query, rowMode: 'array' }).then(
          ({ fields, rows }) => ({ columns: fields.map(({ name }) => name), rows }),
          (error: { code?: string }) => (error.code === CANCELLED ? timedOut(timeoutMs) : { error: reasonOf(error) }),
        ),
      );
      await client.query('ROLLBACK');
    }
    return outcomes;
  } catch (error) {
    signal.throwIfAborted();
    throw new Unreachable(reasonOf(error));
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

export const postgres: Engine = {
  title: 'PostgreSQL',
  read,
  columnsQuery: `SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema::text END, table_name, column_name, data_type
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2, ordinal_position`,
  identifier: (name) => quoted(name, '"'),
  literal: (text) => `E${quoted(text.replaceAll('\\', '\\\\'), "'")}`,
  env: ({ host, port, user, password, database, options }) => ({
    PGHOST: host,
    PGPORT: port,
    PGUSER: user,
    PGPASSWORD: password,
    PGDATABASE: database,
    ...Object.fromEntries(SSL_OPTIONS.map((name) => [`PG${name.toUpperCase()}`, options.get(name) ?? ''])),
  }),
  backup: ['sh', '-c', 'pg_dump --no-password --format=custom --file="$GREENLIT_BACKUP"'],
  restore: ({ host, port, user, database }, file) =>
    `pg_restore --clean --if-exists --single-transaction ${shellWords('-h', host, '-p', port, ...(user ? ['-U', user] : []), '-d', database, file)}`,
};
