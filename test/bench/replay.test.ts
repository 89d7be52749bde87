import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declarations } from '../../bench/replay/test-changes.mjs';
import { scratchRepository } from '../support/scratch.ts';
import { nodeTest, PROJECT } from '../support/world.ts';

const MAIN = join(import.meta.dirname, '../../bench/replay/main.mjs');

test('tells landed, refused and unreplayable commits apart, and counts each route', () => {
  const { root, env, commit } = scratchRepository(PROJECT);
  const greeting = (word) => ({ 'src/greet.js': `export const greet = () => '${word}';\n` });
  const checks = (word) => ({ 'test/greet.test.js': nodeTest('greets', '../src/greet.js', 'greet()', word) });
  commit({ ...greeting('hi'), ...checks('hi') }, 'Change a test');
  commit(
    {
      'src/part.js': "export const part = () => 'bye';\n",
      'test/part.test.js': nodeTest('parts', '../src/part.js', 'part()', 'bye'),
    },
    'Add a function',
  );
  commit({ 'notes.md': `${'<'.repeat(7)} ours\n` }, 'Leave a marker');
  commit(greeting('oops'), 'Break the suite');

  const { status, stdout } = spawnSync(process.execPath, [MAIN, root, '9'], {
    env: { ...env, GREENLIT_BIN: process.env.GREENLIT_BIN },
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/landed +red +Change a test/);
  expect(stdout).toMatch(/landed +red on stubs +Add a function/);
  expect(stdout).toMatch(/refused:\n +integrity: notes.md:1 holds a conflict marker/);
  expect(stdout).toMatch(/not replayable:\n +Its suite is red/);
  expect(stdout).toContain('1 of 3 refused, 1 not replayable.');
  expect(status).toBe(1);
});

test.each([
  ['an added test', 'a_test.go', 'one\n', 'one\ntwo\n', false],
  ['an edited test', 'a_test.go', 'one\n', 'two\n', true],
  ['an added skip', 'a_test.go', 'one\n', 't.Skip()\none\n', true],
  ['edited code', 'src/lib.rs', 'fn a() {}\n', 'fn b() {}\n', false],
  ['a removed doc test', 'src/lib.rs', '/*!\n```\na();\n```\n*/\n', '', true],
  ['a new version', 'package.json', '{"version":"1"}', '{"version":"2"}', false],
  ['a changed script', 'package.json', '{"scripts":{"test":"a"}}', '{"scripts":{"test":"b"}}', true],
])('the writer declares only what it should: %s', (_, path, before, after, declared) => {
  expect(declarations([{ path, before, after }]).map(({ file }) => file)).toEqual(declared ? [path] : []);
});
