import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { delivering, FE_QUERY, FE_TABLE, FIX, rateTask, runFolderText } from '../data/rates.ts';
import { world } from '../support/world.ts';

export const PASSWORD = 'p@ss/w0rd';

/** A folder and a free port for a server. Servers will not run as root, so root's run as nobody. */
export async function serverPlace() {
  const folder = mkdtempSync(join(tmpdir(), 'greenlit-server-'));
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const owner = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (owner.uid) chownSync(folder, owner.uid, owner.gid);
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const options = { ...owner, cwd: folder, env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder } };
  return {
    folder,
    port,
    run: (program, ...args) => execFileSync(program, args, { ...options, encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Returns what stops it. */
    async serve([program, ...args], ready) {
      const server = spawn(program, args, { ...options, stdio: 'ignore' });
      const ended = once(server, 'exit');
      await vi.waitFor(ready, { timeout: 120_000, interval: 250 });
      return async () => {
        server.kill('SIGTERM');
        await ended;
        rmSync(folder, { recursive: true, force: true });
      };
    },
  };
}

export function runTests({ fresh, apply }) {
  test('a run applies and verifies a rate fix, and the connection reaches only its own commands and the smoke test', async () => {
    const url = fresh();
    const deliver = delivering(({ phase }) => ({
      'migrations/001_rates.sql': phase === 'green' ? 'UPDTAE rates;\n' : FIX,
    }));
    const it = await world({
      plan: rateTask(),
      agent: (turn) => ({ ...(deliver(turn) ?? turn.honest()), shell: 'test -z "$RATES$SAME" || touch leaked' }),
      files: {
        'VERIFICATION.md': FE_TABLE + FE_QUERY,
        'smoke_test.sh': '#!/bin/sh\necho "$RATES"; test -n "$RATES"\n',
      },
      config: {
        test: 'test -z "$RATES" && node --test',
        database: { variable: 'RATES', apply: `env | grep -E 'RATES|PGPASS|MYSQL_PWD|_DATABASE'; ${apply}` },
      },
      env: { RATES: url, SAME: url },
    });
    const output = await it.run(0);
    expect(output).toContain('2 of 2 checks passed');
    expect(it.turns({ phase: 'fix' })[0].prompt).toContain('UPDTAE');
    expect(it.git('ls-tree', '--name-only', 'greenlit/plan')).not.toContain('leaked');
    const written = output + runFolderText(it.root);
    expect([url, PASSWORD, encodeURIComponent(PASSWORD)].filter((secret) => written.includes(secret))).toEqual([]);
  });

  test('a wrong password pauses the task before any agent is paid', async () => {
    const env = { RATES: fresh().replace('w0rd', 'wr0ng') };
    const it = await world({ plan: rateTask(), config: { database: { variable: 'RATES', apply } }, env });
    const output = await it.run(3);
    expect(output).toMatch(/The database cannot be used.*(denied|authentication failed)/);
    expect([it.turns(), output.includes('wr0ng')]).toEqual([[], false]);
  });
}
