import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareEnv, scratchFolder } from '../support/scratch.ts';
import { start } from './project.ts';

test('the demo catches a false "done" and fixes a finding, with no identity and nothing left at home', async () => {
  const scratch = scratchFolder();
  const env = { ...bareEnv(join(scratch, 'home')), TMPDIR: scratch };
  mkdirSync(env.HOME);
  const { code, stdout, stderr } = await start(['demo'], { cwd: env.HOME, env }).ended;

  expect(stderr).toContain('scripted');
  expect(stderr).toMatch(/task 1 +reported done, but tests failed[^]*task 1 +landed/);
  expect(stderr).toMatch(/task 2 +quality-reviewer: .*loses a cent[^]*task 2 +landed/);
  expect(code).toBe(0);

  const cwd = /^ {2}cd '?([^'\n]+)/m.exec(stdout)[1];
  const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' });
  expect(git('rev-list', '--count', 'main..greenlit/plan')).toBe('3\n');
  expect(git('show', 'greenlit/plan:src/parse-price.js')).toContain('Math.round');
  expect(git('show', 'greenlit/plan:src/split.js')).toContain('cents % people');
  expect(readdirSync(env.HOME, { recursive: true }).filter((path) => path.includes('greenlit'))).toEqual([]);
});
