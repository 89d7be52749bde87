import { expect, test } from 'vitest';
import { outcomes, project } from './project.ts';

const head = `import { test, describe, it, before, beforeEach, after } from 'node:test';
import assert from 'node:assert/strict';
import * as calc from '../calc.js';
`;
const base = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'calc.js': `export const stub = () => { throw new Error('not implemented'); };
export const parse = (text) => JSON.parse(text);
export const double = (items) => items.map((item) => item * 2);`,
};
const passing = `${head} test('passes', () => {});`;

const run = (files, command = 'node --test', options = {}) => project({ ...base, ...files }).run(command, options);

test('tells each outcome and cause apart', async () => {
  const result = await run({
    'test/a.test.js': `${head}
      describe('outer', () => describe('inner', () => { it('passes', () => console.log('ok 9 - forged')); }));
      test('asserts', () => assert.equal(1, 2));
      test('stub', () => calc.stub());
      test('bad JSON', () => calc.parse('{'));
      test('bug', () => calc.double(1));
      test('no export', () => calc.missing());
      test('no export, wrapped', () => assert.throws(() => calc.missing(), /negative/));
      test('no name', () => missing());
      test('no module', () => import('../missing.js'));
      test('bad module', () => import('../bad.js'));
      test('skipped', { skip: true }, () => {});
      test('todo', { todo: true }, () => assert.fail());
      describe.skip('skipped suite', () => it('inside', () => {}));
      test('twice', () => {});
      test('twice', () => assert.fail());
      test('parent', async (t) => { await t.test('child', () => {}); });
      describe('each', () => { beforeEach(() => calc.stub()); it('hooked', () => {}); });
      describe('last', () => { after(() => calc.stub()); it('passes', () => {}); });`,
    'bad.js': 'export const = 1;',
    'test/import.test.js': `${head} import { missing } from '../calc.js'; test('x', () => {});`,
    'test/syntax.test.js': `${head} test('x', () => {`,
    'test/throws.test.js': `${head} test('x', () => {}); calc.stub();`,
    'test/script.test.js': `import assert from 'node:assert'; assert.ok(true);`,
    'elsewhere/never.js': passing,
  });
  const inA = (lines) => lines.map((line) => `test/a.test.js: ${line}`);
  expect(outcomes(result).filter((line) => !line.startsWith('test/throws.test.js: x'))).toEqual(
    [
      ...inA(['outer > inner > passes: pass', 'parent > child: pass', 'twice: pass', 'last > passes: pass']),
      ...inA(['asserts', 'stub', 'bad JSON', 'bug', 'twice'].map((name) => `${name}: behaviour`)),
      ...inA(['no export', 'no export, wrapped', 'no name', 'no module', 'bad module'].map((name) => `${name}: load`)),
      ...inA(['skipped: skip', 'todo: skip', 'skipped suite: skip', 'each > hooked: setup', 'last: setup']),
      ...['import', 'syntax', 'throws'].map((name) => `test/${name}.test.js: test/${name}.test.js: load`),
      'test/script.test.js: test/script.test.js: pass',
    ].sort(),
  );
  expect(result).toMatchObject({ exitCode: 1, runners: ['node:test'] });
  expect(result.incomplete).toBeUndefined();
  expect(result.tests.find(({ name }) => name === 'stub').message).toBe('Error: not implemented');
  expect(result.tests.find(({ file }) => file === 'test/import.test.js').message).toContain('missing');
});

test('sees a file exit 0 early, but not one that exits after its tests', async () => {
  const result = await run({
    'test/load.test.js': `${head} process.exit(0); test('x', () => {});`,
    'test/middle.test.js': `${head} test('a', () => {}); test('b', () => process.exit(0)); test('c', () => {});`,
    'test/after.test.js': `${passing} after(() => process.exit(0));`,
    'test/empty.test.js': head,
  });
  expect(result.exitCode).toBe(0);
  expect(result.incomplete.match(/test\/\w+/g)).toEqual(['test/load', 'test/middle']);
  expect(outcomes(result)).toContain('test/after.test.js: passes: pass');
});

test.each([
  'node --test --test-reporter=dot',
  'NODE_OPTIONS=--no-warnings node --test > /dev/null',
  'node --test --test-force-exit',
  'node test/a.test.js',
  'node run.cjs',
])('reads %s', async (command) => {
  const result = await run(
    { 'test/a.test.js': passing, 'run.cjs': `require('node:test').run({ files: ['test/a.test.js'] }).resume();` },
    command,
  );
  expect(outcomes(result)).toEqual(['test/a.test.js: passes: pass']);
  expect(result.exitCode).toBe(0);
  expect(result.incomplete).toBeUndefined();
});

test('does not count tests that .only left out as passed', async () => {
  const result = await run({ 'test/a.test.js': `${passing} test.only('focus', () => {});` }, 'node --test --test-only');
  expect(result.tests.filter(({ status }) => status === 'pass').map(({ name }) => name)).toEqual(['focus']);
  expect(result.incomplete).toBeUndefined();
});

test('leaves alone a runner that a test starts', async () => {
  const result = await run({
    'inner/sample.js': `${head} test('inner', () => assert.fail());`,
    'test/a.test.js': `${head} import { spawnSync } from 'node:child_process';
      test('outer', () => {
        assert.doesNotMatch(JSON.stringify(process.env), /my scratch/);
        const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
        assert.equal(spawnSync('node', ['--test', 'inner/sample.js'], { env }).status, 1);
      });`,
  });
  expect(outcomes(result)).toEqual(['test/a.test.js: outer: pass']);
});

test('keeps to the named files, and does not run one that the command leaves out', async () => {
  const files = { 'test/a.test.js': passing, 'test/b.test.js': passing, 'test/c.test.js': passing };
  const only = ['./test/a.test.js', 'test/c.test.js'].map((file) => ({ file, name: 'passes' }));
  const result = await run(files, 'node --test test/a.test.js test/b.test.js', { only });
  expect(outcomes(result)).toEqual(['test/a.test.js: passes: pass']);
  expect(result.incomplete).toBeUndefined();
});

test('follows npm, workspaces and chains, and keeps the exit code', async () => {
  const member = (name) => ({
    [`packages/${name}/package.json`]: `{ "name": "${name}", "scripts": { "test": "node --test" } }`,
    [`packages/${name}/a.test.js`]: `require('node:test')('${name}', () => {});`,
  });
  const files = { 'package.json': '{ "workspaces": ["packages/*"] }', ...member('one'), ...member('two') };
  const result = await run(files, 'npm test --workspaces && exit 7');
  expect(outcomes(result)).toEqual(['packages/one/a.test.js: one: pass', 'packages/two/a.test.js: two: pass']);
  expect(result.exitCode).toBe(7);
});

test('reports a run that found no test, whatever runner started greenlit', async () => {
  const result = await run({}, 'node --test', { env: { NODE_TEST_CONTEXT: 'child-v8' } });
  expect(result).toMatchObject({ runners: ['node:test'], tests: [] });
});

test('reports a file that was killed as incomplete', async () => {
  const result = await run({ 'test/a.test.js': `${head} test('dies', () => process.kill(process.pid, 'SIGKILL'));` });
  expect(result.incomplete).toContain('test/a.test.js');
});

test('stays out of the coverage that a project measures', async () => {
  const result = await run({ 'test/a.test.js': passing }, 'node --test --experimental-test-coverage');
  expect(result.tail).toContain('calc.js');
  expect(result.tail).not.toContain('preload');
});
