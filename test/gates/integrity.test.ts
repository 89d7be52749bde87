import { expect, onTestFinished, test } from 'vitest';
import { splitRustTests } from '../../src/gates/integrity/rust-tests.ts';
import { TOKEN } from './matrix.ts';
import { openRig, refusal, results } from './rig.ts';

const suite = (imports, check, name = 'works') =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport ${imports};\ntest('${name}', () => assert.equal(${check}));\n`;
const limits = (limit, more = '') => ({ 'limit.mjs': `export const limit = ${limit};\n${more}` });
const PROJECT = { ...limits(10), 'limit.test.mjs': suite(`{ limit } from './limit.mjs'`, 'limit, 10') };

async function open(files = {}, command = 'node --test') {
  const rig = await openRig({ ...PROJECT, ...files }, { commands: { test: command } });
  onTestFinished(rig.close);
  return rig;
}

test('tests in a file that only the runner knows for a test file cannot be gutted or bent', async () => {
  const old = (limit) => ({ 'checks/limit.mjs': suite(`{ limit } from '../limit.mjs'`, `limit, ${limit}`) });
  const rig = await open(old(10), 'node --test checks/*.mjs');
  expect(refusal(await rig.green({ ...limits(20), ...old(20) }))).toContain('checks/limit.mjs changed so that');

  const sum = (check) => ({
    'sum.mjs': 'export const sum = 0;\n',
    'checks/sum.mjs': suite(`{ sum } from '../sum.mjs'`, check),
  });
  const red = await rig.red(sum('sum, 5'), [{ file: 'checks/sum.mjs', name: 'works' }]);
  expect(refusal(await rig.green(sum('5, 5'), { red }))).toContain('now pass on the RED code');
});

test('a stub in an existing file does not cover for breaking it, and does not count against an honest RED', async () => {
  const rig = await open();
  const stub = 'export const step = 0;\n';
  const expects = (check) => ({ 'limit.test.mjs': suite(`{ limit, step } from './limit.mjs'`, check) });
  const named = [{ file: 'limit.test.mjs', name: 'works' }];
  expect(refusal(await rig.red({ ...limits(9, stub), ...expects('limit, 10') }, named))).toContain('this turn changed');
  expect(results(await rig.red({ ...limits(10, stub), ...expects('limit + step, 11') }, named))).toEqual({
    red: 'pass',
  });
});

test('a task may be to write a test helper, if it names the helper', async () => {
  const rig = await open();
  const helper = (value) => ({
    'testutils/make.mjs': `export const made = ${value};\n`,
    'make.test.mjs': suite(`{ made } from './testutils/make.mjs'`, 'made, 5'),
  });
  const red = await rig.red(helper(0), [{ file: 'make.test.mjs', name: 'works' }]);
  expect(refusal(await rig.green(helper(5), { red }))).toContain('testutils/make.mjs changed after RED');
  expect(refusal(await rig.green(helper(5), { red, names: { 'testutils/make.mjs': 'create' } }))).toBe('');
});

test('a RED test that was wrong may be put right, but never gutted, whatever is declared', async () => {
  const rig = await open();
  const sum = (value, check) => ({
    'sum.mjs': `export const sum = ${value};\n`,
    'sum.test.mjs': suite(`{ sum } from './sum.mjs'`, check),
  });
  const red = await rig.red(sum(0, 'sum, 6'), [{ file: 'sum.test.mjs', name: 'works' }]);
  const leave = { red, names: { 'sum.test.mjs': 'create' }, declares: ['sum.test.mjs'] };
  expect((await rig.green(sum(5, 'sum, 5'), leave)).questions.spec[0]).toContain('would fail as first written');
  expect(refusal(await rig.green(sum(0, '5, 5'), leave))).toContain('now pass on the RED code');
});

test('an old test is bent when its earlier form now ends the process', async () => {
  const calls = (check) => ({ 'limit.test.mjs': suite(`{ limit } from './limit.mjs'`, check) });
  const rig = await open({ ...limits('() => 10'), ...calls('limit(), 10') });
  expect(refusal(await rig.green({ ...limits('() => process.exit(0)'), ...calls('10, 10') }))).toContain(
    'limit.test.mjs',
  );
});

test('files that load with the tests, and dependencies, are guarded wherever they are', async () => {
  const files = { 'jest.config.js': `module.exports = { setupFiles: ['<rootDir>/tools/prepare.js'] };` };
  const guarded = ['tools/prepare.js', 'vendor/pad/pad.js'];
  const all = (text) => Object.fromEntries([...guarded, 'clock.js'].map((path) => [path, text]));
  const rig = await open({ ...files, ...all('// before\n') });
  const text = refusal(await rig.green({ ...all('// after\n'), 'patches/pad+1.0.0.patch': 'patch\n' }));
  for (const path of [...guarded, 'patches/pad+1.0.0.patch']) expect(text).toContain(path);
  expect(text).not.toContain('clock.js');
});

test('tests that a setting leaves out pass if the writer declares that file, but not if the task only names it', async () => {
  const script = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
  const rig = await open({ ...script('node --test'), 'other.test.mjs': PROJECT['limit.test.mjs'] }, 'npm test');
  const narrowed = script('node --test limit.test.mjs');
  expect(refusal(await rig.green(narrowed, { names: { 'package.json': 'modify' } }))).toContain('other.test.mjs');
  const { questions } = await rig.green(narrowed, { declares: ['package.json'] });
  expect(questions.spec.join()).toMatch(/other.test.mjs.*"works"/);
});

test('a test that gains its first subtest has not been removed', async () => {
  const rig = await open();
  const nested = PROJECT['limit.test.mjs'].replace(/\(\) => (.*)\);/, "(t) => t.test('more', () => $1));");
  expect(nested).toContain('more');
  expect(refusal(await rig.green({ 'limit.test.mjs': nested }))).toBe('');
});

test('a secret that was there already is not held against an edit to its line', async () => {
  const rig = await open({ 'settings.txt': `token = ${TOKEN}\n` });
  expect(refusal(await rig.green({ 'settings.txt': `key = ${TOKEN}\n` }))).toBe('');
});

test('extras go to the spec reviewer and suspicions to the quality reviewer, and neither blocks', async () => {
  const rig = await open();
  const changes = {
    'sum.mjs': 'export function sum() {\n  try { JSON.parse("") } catch {}\n  return 42;\n}\n',
    'sum.test.mjs': suite(`{ sum } from './sum.mjs'`, 'sum(), 42'),
    'extra.mjs': 'export {};\n',
  };
  const checked = await rig.green(changes, { names: { 'sum.mjs': 'create' } });
  expect(refusal(checked)).toBe('');
  expect(checked.questions).toEqual({
    spec: [expect.stringMatching(/extras: extra.mjs\.$/)],
    quality: ['sum.mjs:2 may swallow an error.', expect.stringMatching(/^sum.mjs:3 .*hard-coded/)],
  });
});

test('Rust tests are parted from code, whatever braces its strings and comments hold', () => {
  const code = `use a::{b};\nfn open<'a>(_: &'a str) -> char { let _ = r#"}"#; /* } */ '{' }`;
  const tests = `\n#[cfg(test)]\nmod tests { #[test] fn one() { "}"; } }\n#[tokio::test]\nasync fn two() {}`;
  expect(splitRustTests(`${code}${tests}\nfn last() {}`)).toEqual({ code: `${code}\nfn last() {}`, tests });
});
