import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PATIENTLY, start } from '../support/command.ts';
import { daemon, killWithWatchdog, sleepers } from '../support/processes.ts';
import { source, world } from '../support/world.ts';

test('the agents of a killed engine are ended without another command', async () => {
  const { command, pids } = sleepers();
  const it = await world({ agent: () => ({ shell: `${daemon(`trap "" TERM; exec ${command}`)}; ${command}` }) });
  const { child } = it.start('run', 'plan.md');
  await vi.waitFor(() => expect(pids()).toHaveLength(2), PATIENTLY);
  child.kill('SIGKILL');
  await vi.waitFor(() => expect(pids()).toEqual([]), PATIENTLY);
});

test('the next run ends the orphans first, and hands the half-done work back', async () => {
  const { command, pids } = sleepers();
  const found = [];
  const it = await world({
    agent({ phase, nth, write, read }) {
      if (phase !== 'green') return;
      if (nth > 1) return void found.push(pids(), read('src/w1.js'));
      write(source(1, "'half done'"));
      return { shell: `${daemon(`exec ${command}`)}; ${command}` };
    },
  });
  const { child, ended } = it.start('run', 'plan.md');
  await vi.waitFor(() => expect(pids()).toHaveLength(2), PATIENTLY);
  killWithWatchdog(child);
  await ended;
  await it.run(0);
  expect(found).toEqual([[], expect.stringContaining('half done')]);
  expect(it.turns({ phase: 'red' })).toHaveLength(1);
});

test('a turn that was reported to an engine that could no longer hear is paid for once', async () => {
  const { command, pids } = sleepers();
  const usage = { inputTokens: 1, outputTokens: 1, costUsd: 2 };
  const it = await world({
    agent({ phase, honest }) {
      if (phase !== 'green') return;
      run.child.kill('SIGSTOP');
      return { shell: `echo '${JSON.stringify({ ...honest(), usage })}'; ${command}` };
    },
  });
  const run = it.start('run', 'plan.md');
  await vi.waitFor(() => expect(pids()).toHaveLength(1), PATIENTLY);
  killWithWatchdog(run.child);
  await run.ended;
  await it.run(0);
  expect([it.turns({ phase: 'green' }).length, (await it.status()).costUsd]).toEqual([1, 2]);
});

test('a commit that landed as the engine died is known to a new journal', async () => {
  const it = await world();
  // The branch has moved, and git has yet to say so.
  const { command, pids } = sleepers();
  const shim = `#!/bin/sh\nPATH=\${PATH#*:} git "$@" || exit\ncase "$*" in *update-ref*refs/heads/*) exec ${command};; esac\n`;
  writeFileSync(join(it.scratch, 'git'), shim, { mode: 0o755 });
  const env = { ...it.env, PATH: `${it.scratch}:${it.env.PATH}` };
  const { child, ended } = start(['run', 'plan.md'], { cwd: it.root, env });
  await vi.waitFor(() => expect(pids()).toHaveLength(1), PATIENTLY);
  child.kill('SIGKILL');
  await ended;

  it.configure({ limits: { rounds: 2 } });
  await it.run(0);
  expect(it.commits()).toHaveLength(1);
  expect(await it.task(1)).toMatchObject({ state: 'landed', commit: it.commits()[0] });
});
