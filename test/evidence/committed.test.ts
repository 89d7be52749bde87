import { join } from 'node:path';
import { expect, test } from 'vitest';
import { passing, proofWorld } from '../support/proof.ts';
import { writeFiles } from '../support/scratch.ts';
import { task } from '../support/world.ts';
import { elsewhere, expectLayout, forge, json, refusal, sha256, verified } from './bundles.ts';

const config = { test: 'node --test' };

test('a committed bundle is verified in a fresh clone, and no way of changing it passes', async () => {
  const it = await proofWorld({
    plan: task(1) + task(2),
    config,
    agent: ({ role }) => (role === 'verifier' ? passing('src/greet.js:1') : undefined),
    files: { '.gitattributes': '* text=auto eol=crlf\n' },
  });
  await it.run(0);
  expect(it.commits()).toHaveLength(2);
  const reviews = it.turns({ role: 'integration-reviewer' });
  expect(reviews).toHaveLength(1);
  expect(reviews[0].prompt).not.toContain('.agent/');
  const last = (await it.status()).tasks.find(({ commit }) => commit === it.commits()[1]);
  const { id, commit } = last;
  expect(await verified(it, id)).toMatchObject({ holds: true, commit });

  const other = elsewhere(it.root, '--branch', 'greenlit/plan');
  const path = `.agent/tasks/${id}`;
  const folder = join(other.root, path);
  expectLayout(folder, id, 'PASS');
  expect(json(folder, 'verdict.json')).toMatchObject({
    judged_by: 'verifier',
    criteria: [{ id: 'AC1' }, { id: 'AC2' }],
  });
  expect(sha256(folder, 'SHA256SUMS')).toBe(sha256(last.evidence, 'SHA256SUMS'));
  expect(json(folder, 'evidence.json').changed_files).toEqual([`src/w${id}.js`, `test/w${id}.test.js`]);
  expect(await verified(other, id)).toMatchObject({ holds: true, commit, commands: [{ exitCode: 0 }] });
  expect((await verified(elsewhere(it.root), id === '1' ? '2' : '1')).holds).toBe(true);

  const message = other.git('log', '-1', '--format=%B');
  const seal = sha256(folder, 'SHA256SUMS');
  const resealed = () => message.replace(seal, sha256(folder, 'SHA256SUMS'));
  for (const [tamper, expected] of [
    [() => writeFiles(folder, { 'verdict.json': '{}' }), 'your checkout: verdict.json does not match'],
    [() => other.git('rm', '-q', `${path}/spec.md`) + other.git('commit', '-m', 'Tidy'), 'spec.md was removed'],
    [() => [forge(folder), other.git('commit', '-am', 'Improve')], 'rewritten, and its hashes with it'],
    [() => [forge(folder), other.git('commit', '-am', resealed())], 'which an earlier commit added'],
    [() => [forge(folder), other.git('commit', '-a', '--amend', '--no-edit')], 'rewritten, and its hashes with it'],
    [
      () => [writeFiles(other.root, { 'src/greet.js': '' }), other.git('commit', '-a', '--amend', '--no-edit')],
      'other code',
    ],
  ]) {
    tamper();
    expect(await refusal(other, id)).toContain(expected);
    other.git('reset', '-q', '--hard', commit);
  }
});

test("a bundle leaves an earlier plan's alone, and is part of what the merge queue tests", async () => {
  const files = { '.agent/tasks/1/spec.md': 'An earlier plan.\n' };
  const it = await proofWorld({ files, config: { ...config, test: 'ls .agent/tasks && node --test' } });
  await it.run(0);
  expect(it.landed('.agent/tasks/1/spec.md')).toBe('An earlier plan.');
  expect(JSON.parse(it.landed('.agent/tasks/plan-1/evidence.json')).task_id).toBe('plan-1');
  expect((await it.greenlit('logs', '1')).stdout).toMatch(/^\W*plan-1$/m);
  expect((await verified(elsewhere(it.root), '1')).holds).toBe(true);
});

test('a check that only the bundle fails pauses the run, and costs the task no round', async () => {
  const it = await proofWorld({ config: { ...config, lint: 'test ! -e .agent' } });
  expect(await it.run(3)).toContain('Make them ignore that folder');
  it.configure({ ...config, profile: 'proof', lint: 'true' });
  await it.run(0);
  expect((await it.task(1)).rounds).toBe(0);
  expect((await verified(it, '1')).commands).toMatchObject([{ command: 'node --test' }, { command: 'true' }]);
});

test('a branch with bundles on it can be reviewed, but no code can hide among them', async () => {
  const it = await proofWorld({ config });
  await it.run(0);
  it.configure({ ...config, profile: 'default' });
  it.git('checkout', '-qb', 'feature', 'greenlit/plan');
  const review = () => it.greenlit('review', 'main');
  const clean = await review();
  expect(clean.code, clean.stdout).toBe(0);
  writeFiles(it.root, { '.agent/tasks/1/hook.js': '' });
  it.git('add', '.agent');
  it.git('commit', '-m', 'Add a hook');
  const { code, stdout, stderr } = await review();
  expect(stdout + stderr).toContain('hook.js was added. Only the engine writes evidence.');
  expect(code).toBe(1);
});
