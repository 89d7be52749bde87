import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { endOrphans, processesFolder } from '../../src/process/orphans.ts';
import { Supervisor } from '../../src/process/supervisor.ts';
import { formatIdentity, identify, psRows } from '../../src/process/table.ts';
import { PATIENTLY } from '../support/command.ts';
import { sleepers } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';

const startAlone = (command, env) => spawn('sh', ['-c', `exec ${command}`], { detached: true, stdio: 'ignore', env });

test('a recorded process is ended, and one that only has a recorded pid is not', async () => {
  const run = scratchFolder();
  const [orphan, stranger] = [sleepers(), sleepers()];
  const [ours, theirs] = [startAlone(orphan.command), startAlone(stranger.command)];
  const deadEngine = Buffer.from(formatIdentity({ pid: process.pid, start: 'earlier' })).toString('base64url');
  const family = join(processesFolder(run), `${deadEngine}.1234`);
  mkdirSync(family, { recursive: true });
  const members = [await identify(ours.pid), { pid: theirs.pid, start: 'earlier' }];
  writeFileSync(join(family, 'members'), members.map(formatIdentity).join(''));
  await vi.waitFor(() => expect([...orphan.pids(), ...stranger.pids()]).toHaveLength(2), PATIENTLY);

  expect(await endOrphans(run)).toBe(1);
  expect([orphan.pids(), stranger.pids(), readdirSync(processesFolder(run))]).toEqual([[], [theirs.pid], []]);
});

test("a live engine's processes are no orphans", async () => {
  const [run, { command, pids }, abort] = [scratchFolder(), sleepers(), new AbortController()];
  const spec = { command: command.split(' '), cwd: run, timeoutMs: 1e6, signal: abort.signal, onLine() {} };
  const running = new Supervisor(processesFolder(run)).run(spec);
  await vi.waitFor(() => expect(pids()).toHaveLength(1), PATIENTLY);
  expect([await endOrphans(run), pids().length]).toEqual([0, 1]);
  abort.abort();
  await expect(running).rejects.toThrow('aborted');
});

test('without /proc, ps tells the parent, group, start and environment', async () => {
  const { pid } = startAlone(sleepers().command, { PATH: process.env.PATH, MARK: 'here' });
  await vi.waitFor(async () => expect((await psRows(pid))[0].inheritance()).toMatch(/^sleep.*MARK=here/), PATIENTLY);
  const row = (await psRows()).find((each) => each.pid === pid);
  expect(row).toMatchObject({ parent: process.pid, session: pid, start: (await psRows(pid))[0].start });
  expect(row.startedAt).toBeGreaterThanOrEqual((await psRows(process.pid))[0].startedAt);
});
