import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Supervisor } from '../../src/process/supervisor.ts';
import { PATIENTLY } from '../support/command.ts';
import { daemon, sleepers } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';

async function shell(script, overrides = {}) {
  const cwd = scratchFolder();
  const lines = { stdout: [], stderr: [] };
  const result = await new Supervisor(join(cwd, 'spool')).run({
    command: ['sh', '-c', script],
    cwd,
    timeoutMs: 1e6,
    signal: new AbortController().signal,
    onLine: (line, stream) => lines[stream].push(line),
    ...overrides,
  });
  expect(readdirSync(join(cwd, 'spool'))).toEqual([]);
  return { ...result, ...lines };
}

const LEFT_BEHIND = {
  'in the background': (sleep) => `${sleep} &`,
  'with no environment and no output': (sleep) => `env -i ${sleep} >/dev/null 2>&1 &`,
  'as a daemon': (sleep) => daemon(`exec ${sleep}`),
  'as a daemon that ignores SIGTERM': (sleep) => daemon(`trap "" TERM; exec ${sleep}`),
  'under a daemon, with no environment': (sleep) => daemon(`env -i ${sleep}; true`),
  ...(process.platform === 'linux' && {
    'as a daemon that kept only its output': (sleep) => daemon(`exec ${sleep}`, { stdio: 'inherit', env: {} }),
  }),
};

test.each(Object.keys(LEFT_BEHIND))('a child left %s is ended after a normal exit', async (how) => {
  const [{ command, pids }, cwd] = [sleepers(), scratchFolder()];
  const running = shell(`${LEFT_BEHIND[how](command)}\nuntil [ -d go ]; do sleep 0.05; done; exit 4`, { cwd });
  await vi.waitFor(() => expect(pids()).toHaveLength(1), PATIENTLY);
  await shell('mkdir go', { cwd });
  expect([(await running).exitCode, pids()]).toEqual([4, []]);
});

test('an abort ends a child that only its parent gives away, and no stranger', async () => {
  const [ours, theirs] = [sleepers(), sleepers()];
  const [abort, other] = [new AbortController(), new AbortController()];
  const start = `require('child_process').spawn('/bin/sh', ['-c', 'exec ${ours.command}'], { detached: true, stdio: 'ignore', env: {} })`;
  const running = shell('', { command: [process.execPath, '-e', start], signal: abort.signal });
  const stranger = shell(theirs.command, { signal: other.signal });
  await vi.waitFor(() => expect([...ours.pids(), ...theirs.pids()]).toHaveLength(2), PATIENTLY);
  abort.abort();
  await expect(running).rejects.toThrow('aborted');
  expect([ours.pids().length, theirs.pids().length]).toEqual([0, 1]);
  other.abort();
  await expect(stranger).rejects.toThrow('aborted');
});

test('opening /dev/stdout or /dev/stderr loses nothing', async () => {
  const script = 'echo one; echo uno >&2; echo two > /dev/stdout; echo three | tee /dev/stderr; printf four';
  expect(await shell(script)).toEqual({
    exitCode: 0,
    stdout: ['one', 'two', 'three', 'four'],
    stderr: ['uno', 'three'],
  });
});

test('output with no line break is activity, and silence is not', async () => {
  const script = 'for i in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16; do printf .; sleep 0.25; done; sleep 600';
  expect(await shell(script, { idleTimeoutMs: 3000 })).toMatchObject({ timedOut: 'idle', stdout: ['.'.repeat(16)] });
});

test('the idle clock stands still while the process is busy', async () => {
  const onLine = (line, _, controls) => controls.setBusy(line === 'busy');
  expect(await shell('echo busy; sleep 4', { idleTimeoutMs: 2000, onLine })).toMatchObject({ exitCode: 0 });
});

test('a listener that fails ends the process at once, with that failure', async () => {
  const { command, pids } = sleepers();
  const onLine = () => expect.fail('no room');
  await expect(shell(`echo hello; ${command}`, { onLine })).rejects.toThrow('no room');
  expect(pids()).toEqual([]);
});

test('a program gets no terminal', async () => {
  expect((await shell('test -t 0 || test -t 1 || (: </dev/tty) 2>/dev/null || echo none')).stdout).toEqual(['none']);
});
