import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { config, project, task } from './project.ts';

/** Leaves only git on PATH, so that no agent is found whatever this machine has installed. */
function hideAgents({ scratch, env }) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { env, encoding: 'utf8' }).trim();
  env.PATH = join(scratch, 'bin');
  mkdirSync(env.PATH);
  symlinkSync(git, join(env.PATH, 'git'));
}

function dropIdentity({ git }) {
  git('config', '--remove-section', 'user');
  git('config', 'user.useConfigOnly', 'true');
}

const CASES = [
  { code: 'no-repository', spoil: ({ root }) => rmSync(join(root, '.git'), { recursive: true }), says: /git init/ },
  { code: 'no-commit', spoil: ({ git }) => git('update-ref', '-d', 'HEAD'), says: /commit/ },
  { code: 'no-identity', spoil: dropIdentity, says: /git config.*user\.name/ },
  { code: 'no-agent', files: { 'greenlit.yaml': 'test: exit 0\n' }, spoil: hideAgents, says: /Install Claude Code/ },
  { code: 'plan-unreadable', files: { 'plan.md': null }, says: /plan\.md/ },
  { code: 'no-tasks', files: { 'plan.md': '# Thoughts\n\nNothing yet.\n' }, says: /plan\.md[^]*Task 1/ },
  { code: 'dependency-cycle', files: { 'plan.md': task(1, 2) + task(2, 1) }, says: /plan\.md:\d+: / },
  { code: 'unknown-task', files: { 'plan.md': task(1) + task(2, 7) }, says: /plan\.md:13: .*7/ },
  { code: 'bad-config', files: { 'greenlit.yaml': `jbos: 2\n${config()}` }, says: /greenlit\.yaml:1: .*jbos[^]*jobs/ },
];

test.each(CASES)('$code exits 2 with its cause and next step, before any agent runs', async (bad) => {
  const world = project(bad.files);
  bad.spoil?.(world);
  const [run, check] = await Promise.all(['run', 'check'].map((name) => world.greenlit(name, 'plan.md', '--json')));

  expect([run.code, check.code]).toEqual([2, 2]);
  const error = JSON.parse(run.stdout);
  expect(error).toMatchObject({ type: 'error', code: bad.code, hint: expect.stringMatching(/\w/) });
  expect(run.stderr).toMatch(bad.says);
  expect(run.stderr).toContain(error.message);
  expect(run.stderr).not.toMatch(/\n\s+at /);
  expect(JSON.parse(check.stdout).problems.map(({ code }) => code)).toContain(bad.code);
  expect(world.turns()).toEqual([]);
});

describe('a command line that is wrong exits 2', () => {
  test.each([
    [['stauts'], 'Did you mean status?'],
    [['run'], "missing required argument 'plan'"],
    [['run', 'plan.md', '--jbos', '2'], 'Did you mean --jobs?'],
    [['run', 'plan.md', '--jobs', '1.5'], 'Expected a whole number'],
    [['run', 'plan.md', '--budget', '0'], 'Expected US dollars'],
    [['run', 'plan.md', '--skip', ','], 'Expected task ids'],
    [['run', 'plan.md', '--only', '9'], '9'],
    [['run', 'plan.md', '--profile', 'hasty'], 'hasty'],
    [['run', 'plan.md', '--agent', 'nobody'], 'no agent named "nobody"'],
    [['answer', '1', ' '], 'The answer is empty'],
    [['status'], 'greenlit run'],
    [['logs'], 'greenlit run'],
  ])('%j', async (args, cause) => {
    const world = project();
    expect(await world.greenlit(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(world.turns()).toEqual([]);
  });
});
