import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../src/api/run.ts';
import { stop } from '../../src/api/stop.ts';
import { useOnlyEnv } from '../agents/turns.ts';
import { PATIENTLY } from '../support/command.ts';
import { daemon, killWithWatchdog, sleepers } from '../support/processes.ts';
import { task, world } from '../support/world.ts';

/** A world whose first `hangs` turns hang, each with a daemon that ignores SIGTERM. */
async function hanging({ hangs = 1, files } = {}) {
  const { command, pids } = sleepers();
  const shell = `${daemon(`trap "" TERM; exec ${command}`)}; ${command}`;
  const it = await world({
    files,
    agent: ({ phase, nth }) => (phase === 'red' && nth <= hangs ? { shell } : undefined),
  });
  const hung = (turns = 1) => vi.waitFor(() => expect(pids()).toHaveLength(turns * 2), PATIENTLY);
  return { ...it, pids, hung };
}

test('stop ends a live run with all that it started, and the same command carries on', async () => {
  const it = await hanging();
  const { ended } = it.start('run', 'plan.md');
  await it.hung();
  expect(await it.run(2)).toContain('already running');
  expect(await it.greenlit('stop')).toMatchObject({ code: 0, stdout: expect.stringContaining('is stopped') });
  expect([it.pids(), (await ended).code, (await it.status()).state]).toEqual([[], 130, 'paused']);
  await it.run(0);
});

test.each([
  ['is stuck', (engine) => engine.kill('SIGSTOP'), 'did not answer'],
  ['is dead', killWithWatchdog, 'left running'],
])('stop ends the agents of an engine that %s', async (_, disable, said) => {
  const it = await hanging();
  const { child, ended } = it.start('run', 'plan.md');
  await it.hung();
  disable(child);
  expect(await it.greenlit('stop')).toMatchObject({ code: 0, stdout: expect.stringContaining(said) });
  expect([it.pids(), (await ended).code]).toEqual([[], null]);
});

test('in one process, two plans run at once, each only once, and stop ends only the one named', async () => {
  const it = await hanging({ hangs: 2, files: { 'other.md': task(1) } });
  useOnlyEnv({ ...it.env, GREENLIT_BIN: process.env.GREENLIT_BIN });
  const cwd = it.root;
  const [first, second] = ['plan.md', 'other.md'].map((plan) => run({ cwd, plan }));
  await it.hung(2);
  await expect(run({ cwd, plan: 'plan.md' })).rejects.toMatchObject({ code: 'already-running' });
  // A refused attempt, which opens and closes the lock's file, must not free the lock for other processes.
  expect(await it.run(2)).toContain('already running');

  expect(await stop({ cwd, run: 'other' })).toMatchObject({ name: 'other', engine: 'stopped', stillLive: ['plan'] });
  expect([(await second).state, it.pids().length]).toEqual(['paused', 2]);
  expect(await stop({ cwd })).toMatchObject({ name: 'plan', stillLive: [] });
  expect([(await first).state, it.pids()]).toEqual(['paused', []]);
});

test('Ctrl-C that also kills git is an interruption, and loses nothing', async () => {
  const it = await world();
  const bin = join(it.scratch, 'bin');
  mkdirSync(bin);
  // Each of these commands is interrupted once, as a terminal does it: through the whole process group.
  const commands = ['version', 'read-tree', 'write-tree', 'commit-tree', 'unpack-objects'];
  const cases = commands.map((name) => `*" ${name} "*) mkdir '${bin}/${name}' 2>/dev/null && kill -INT 0;;`);
  const shim = `#!/bin/sh\ncase " $* " in ${cases.join(' ')} esac\nPATH=\${PATH#*:} exec git "$@"\n`;
  writeFileSync(join(bin, 'git'), shim, { mode: 0o755 });
  const options = { cwd: it.root, env: { ...it.env, PATH: `${bin}:${it.env.PATH}` }, detached: true, stdio: 'ignore' };
  const codes = [];
  while (codes.length <= commands.length) {
    const child = spawn(process.execPath, [process.env.GREENLIT_BIN, 'run', 'plan.md'], options);
    onTestFinished(() => void child.kill());
    codes.push((await once(child, 'exit'))[0]);
  }
  expect(codes).toEqual([...commands.map(() => 130), 0]);
  expect([it.commits().length, it.turns({ writes: true }).map(({ phase }) => phase)]).toEqual([1, ['red', 'green']]);
});

test('stop says so when there is no such run', async () => {
  const { code, stderr } = await (await world()).greenlit('stop', '--run', 'nothing');
  expect([code, stderr]).toEqual([2, expect.stringContaining('no run')]);
});
