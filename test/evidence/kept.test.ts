import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { source, task, world } from '../support/world.ts';
import { elsewhere, expectLayout, forge, json, refusal, sha256, text, verified } from './bundles.ts';

const config = { test: 'node --test' };

test("a landed task's bundle holds the engine's runs, masked and cut, and any change to it fails verify", async () => {
  const lint = `node -e "console.log('first', process.env.API_TOKEN, 'x'.repeat(200000), 'last')"`;
  const it = await world({ config: { ...config, lint }, env: { API_TOKEN: 'dummy-value-1234567' } });
  await it.run(0);
  const { evidence: folder, commit } = await it.task(1);
  expectLayout(folder, '1', 'PASS');
  expect(text(folder, 'spec.md')).toMatch(/Export `word\(\)`[^]*AC1: meets the task/);
  expect(text(folder, 'raw/build.txt')).toMatch(/^NOT RUN/);
  expect(text(folder, 'raw/lint.txt')).toMatch(/\nfirst [^]*\[CUT: \d+ of[^]*x last\n$/);
  expect(text(folder, 'raw/lint.txt')).not.toContain('dummy-value');
  expect(text(folder, 'raw/lint.txt').length).toBeLessThan(70_000);
  const tree = it.git('rev-parse', `${commit}^{tree}`);
  expect(json(folder, 'evidence.json').greenlit).toMatchObject({
    commit,
    tree,
    runs: [
      { name: 'test', command: 'node --test', exit_code: 0, tree, sha256: sha256(folder, 'raw/test-unit.txt') },
      { name: 'lint', exit_code: 0, tree },
      { name: 'red', exit_code: 1, repeatable: false },
    ],
  });
  expect(it.git('ls-tree', '--name-only', commit)).not.toContain('.agent');
  expect(await verified(it, '1')).toMatchObject({ holds: true, commit, tests: ['test/w1.test.js: says w1'] });

  const intact = join(it.scratch, 'intact');
  cpSync(folder, intact, { recursive: true });
  for (const [tamper, expected] of [
    [() => writeFiles(folder, { 'raw/test-unit.txt': 'ok' }), 'raw/test-unit.txt does not match'],
    [() => writeFiles(folder, { 'raw/more.txt': '' }), 'raw/more.txt was added'],
    [() => writeFiles(folder, { 'spec.md': null }), 'spec.md was removed'],
    [() => writeFiles(folder, { SHA256SUMS: `${text(folder, 'SHA256SUMS')}\n` }), 'SHA256SUMS was edited'],
    [() => forge(folder), 'rewritten, and its hashes with it'],
  ]) {
    tamper();
    expect(await refusal(it, '1')).toContain(expected);
    rmSync(folder, { recursive: true });
    cpSync(intact, folder, { recursive: true });
  }
  expect((await it.greenlit('verify', '9')).code).toBe(2);
});

test('an export is verified on another machine, by really running its set-up and commands', async () => {
  const it = await world({
    config: { setup: 'touch .env', test: 'test -f .env && test -z "$BROKEN" && node --test ${ONLY:-}' },
  });
  await it.run(0);
  const out = join(it.scratch, 'audit');
  const folder = join(out, '.agent/tasks/1');
  expect((await it.greenlit('export', out)).stdout).toBe(`${sha256(folder, 'SHA256SUMS')}  ${folder}\n`);

  const other = elsewhere(it.root);
  rmSync(join(other.root, 'greenlit.yaml'));
  expect((await verified(other, '1', '--from', out)).holds).toBe(true);
  other.env.ONLY = 'test/greet.test.js';
  expect(await refusal(other, '1', '--from', out)).toContain('did not pass:\ntest/w1.test.js: says w1');
  other.env.BROKEN = '1';
  expect(await refusal(other, '1', '--from', out)).toContain('exited 1');
  expect(readdirSync(join(other.root, '.git/greenlit'))).toEqual([]);
  expect(await refusal(elsewhere(it.root, '--single-branch'), '1', '--from', out)).toContain('on no branch here');

  cpSync(out, other.root, { recursive: true });
  other.git('add', '.agent');
  other.git('commit', '-m', 'Keep the evidence');
  forge(join(other.root, '.agent/tasks/1'));
  other.git('commit', '-am', 'Improve it');
  expect(await refusal(other, '1')).toContain('which an earlier commit added');

  forge(folder);
  expect(await refusal(it, '1', '--from', out)).toContain('rewritten');
  expect((await it.greenlit('export', out)).code).toBe(2);
});

test('a failed task has a bundle that says why, and a new one once a retry lands it', async () => {
  let broken = true;
  const it = await world({
    config,
    agent: (turn) => (broken && turn.writes && turn.phase !== 'red' ? turn.honest(source(1, "'no'")) : undefined),
  });
  await it.run(1);
  const { evidence: folder } = await it.task(1);
  expectLayout(folder, '1', 'FAIL');
  expect(text(folder, 'problems.md')).toMatch(/Nobody judged[^]*says w1/);
  expect(text(folder, 'raw/test-unit.txt')).toContain('exit code: 1');
  expect(json(folder, 'evidence.json').known_gaps).toContain('The spec-review gate was skipped. Did not run.');
  expect(await refusal(it, '1')).toContain('The task failed');

  broken = false;
  await it.run(0, '--retry', '1');
  expectLayout((await it.task(1)).evidence, '1', 'PASS');
});

test('a task that landed just before a fault gets its bundle later, even in a renumbered plan', async () => {
  let blocker;
  const it = await world({
    config,
    agent() {
      if (blocker) return;
      blocker = join(it.root, '.git/greenlit/runs/plan/evidence');
      writeFileSync(blocker, '');
    },
  });
  await it.run(2);
  expect(await it.states()).toEqual(['landed']);
  rmSync(blocker);
  writeFiles(it.root, {
    'plan.md': `# Words\n\n${task(7).replace('Task 7', 'Task 1')}${task(1).replace('Task 1', 'Task 2')}`,
  });
  await it.greenlit('run', 'plan.md', '--skip', '1');
  const { evidence, commit } = await it.task(2);
  expect(dirname(dirname(evidence))).toBe(blocker);
  expect(await verified(it, '2')).toMatchObject({ holds: true, commit });
});

test('evidence that a writer writes itself never lands, whatever it declares', async () => {
  const file = '.agent/tasks/1/verdict.json';
  const it = await world({
    config,
    agent: (turn) =>
      turn.writes ? { ...turn.honest({ [file]: '{}' }), testChanges: [{ file, reason: 'proof' }] } : undefined,
  });
  expect(await it.run(0)).toContain('Only the engine writes evidence.');
  expect(() => it.landed(file)).toThrow();
});
