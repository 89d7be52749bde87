import { beforeAll } from 'vitest';
import { engineTests, RATES } from '../data/rates.ts';
import { PASSWORD, runTests, serverPlace } from './server.ts';

let place;
let made = 0;
const admin = (sql) => place.run('mariadb', '--no-defaults', `--socket=${place.folder}/socket`, '-uroot', '-Ne', sql);
const change = (url, sql) => admin(`USE ${new URL(url).pathname.slice(1)}; ${sql}`);

beforeAll(async () => {
  const { folder, port, run, serve } = (place = await serverPlace());
  const settings = ['--no-defaults', `--datadir=${folder}/data`, '--innodb-log-file-size=8M'];
  run('mariadb-install-db', ...settings, '--auth-root-authentication-method=normal', '--skip-test-db');
  const command = ['mariadbd', ...settings, '--bind-address=127.0.0.1', `--port=${port}`, `--socket=${folder}/socket`];
  return serve(command, () => admin(`GRANT ALL ON *.* TO app@'%' IDENTIFIED BY '${PASSWORD}'`));
});

function fresh() {
  admin(`CREATE DATABASE rates${++made}`);
  const url = `mysql://app:${encodeURIComponent(PASSWORD)}@127.0.0.1:${place.port}/rates${made}?multipleStatements=true`;
  change(url, `${RATES}\nDELIMITER //\nCREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM rates; RETURN 1; END //`);
  return url;
}

engineTests({
  fresh,
  change,
  endless: 'SELECT SLEEP(200)',
  writes: [
    'SET SESSION TRANSACTION READ WRITE',
    'SET STATEMENT tx_read_only = 0 FOR DELETE FROM rates',
    'SELECT 1; COMMIT; START TRANSACTION READ WRITE; DELETE FROM rates; COMMIT',
    'SELECT wipe()',
  ],
  stillRunning: () => admin('SHOW PROCESSLIST').includes('SLEEP(200)'),
});

runTests({ fresh, apply: 'mysql --no-defaults -u "$MYSQL_USER" "$MYSQL_DATABASE" < "$GREENLIT_MIGRATION"' });
