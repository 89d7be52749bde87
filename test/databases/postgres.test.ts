import { readdirSync } from 'node:fs';
import { beforeAll } from 'vitest';
import { engineTests, RATES } from '../data/rates.ts';
import { PASSWORD, runTests, serverPlace } from './server.ts';

// Debian keeps the server's programs off PATH.
const VERSIONS = '/usr/lib/postgresql';
const bin = `${VERSIONS}/${Math.max(...readdirSync(VERSIONS).map(Number))}/bin`;
let place;
let made = 0;
const psql = (connection, sql) => place.run(`${bin}/psql`, '-XAtc', sql, connection);
const admin = (sql) => psql(`host=${place.folder} port=${place.port} user=admin dbname=postgres`, sql);

beforeAll(async () => {
  const { folder, port, run, serve } = (place = await serverPlace());
  run(`${bin}/initdb`, '-D', 'data', '-U', 'admin', '--auth-local=trust', '--auth-host=scram-sha-256', '--no-sync');
  const command = [`${bin}/postgres`, '-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', folder, '-F'];
  return serve(command, () => admin(`CREATE ROLE app LOGIN PASSWORD '${PASSWORD}'`));
});

function fresh() {
  admin(`CREATE DATABASE rates${++made} OWNER app`);
  const url = `postgresql://app:${encodeURIComponent(PASSWORD)}@127.0.0.1:${place.port}/rates${made}`;
  psql(url, `${RATES} CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM rates; SELECT 1'`);
  return url;
}

engineTests({
  fresh,
  change: psql,
  endless: "SELECT set_config('statement_timeout', '0', false), pg_sleep(200)",
  writes: [
    "SELECT set_config('default_transaction_read_only', 'off', false)",
    "SELECT set_config('transaction_read_only', 'off', true), wipe()",
    'SELECT wipe()',
    'SELECT * INTO copy FROM rates',
  ],
  stillRunning: () => admin("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") !== '0',
});

runTests({ fresh, apply: 'psql -v ON_ERROR_STOP=1 -1 -f "$GREENLIT_MIGRATION"' });
