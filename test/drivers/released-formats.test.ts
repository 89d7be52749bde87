import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { bareEnv, scratchFolder } from '../support/scratch.ts';

// Each archive is a repository as a release left it: task 1 landed, task 2 asking after RED, task 3 failed.
// Never make one again. A new format adds an archive of its own, and these must go on passing.
const FIXTURES = join(import.meta.dirname, 'fixtures');

test.each(readdirSync(FIXTURES))('a run that was stored as %s opens whole, and carries on', async (archive) => {
  const place = { cwd: scratchFolder(), env: bareEnv(scratchFolder()) };
  execFileSync('tar', ['--no-same-owner', '-xzf', join(FIXTURES, archive)], place);
  const greenlit = (...args) => start(args, place).ended;
  const status = async () => JSON.parse((await greenlit('status', '--json')).stdout);

  const stored = await status();
  expect(stored).toMatchObject({
    state: 'paused',
    costUsd: 10,
    tasks: [
      { state: 'landed', failedFirst: [{ name: 'says w1' }] },
      { state: 'waiting', reason: 'Which case?' },
      { state: 'failed', ref: expect.stringContaining('refs/greenlit/plan/') },
    ],
  });
  expect((await greenlit('logs', '1')).stdout).toContain('Add word 1');
  expect((await greenlit('verify', '1')).code).toBe(0);

  await greenlit('answer', '2', 'Lower case');
  const resumed = await greenlit('run', 'plan.md');
  expect(resumed.code, resumed.stderr).toBe(1);
  const { tasks, byRole } = await status();
  expect(tasks.map(({ state }) => state)).toEqual(['landed', 'landed', 'failed']);
  expect(tasks[0].commit).toBe(stored.tasks[0].commit);
  expect(byRole.implementer.turns).toBe(stored.byRole.implementer.turns + 1);
});
