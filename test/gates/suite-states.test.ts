import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { openRig, refusal, results } from './rig.ts';

// A runner of the project's own: each file in tests/ is a shell test. It prints TAP, writes a report or says nothing.
const loop = (each) =>
  `code=0; n=0; for t in tests/*.sh; do n=$((n+1)); if sh $t; then ${each[0]}; else code=1; ${each[1]}; fi; done`;
const TAP = `${loop(['echo "ok $n - $t"', 'echo "not ok $n - $t"'])}; echo 1..$n`;
const JUNIT = `echo '<testsuite>'; ${loop([
  `echo "<testcase name='$t' file='$t'/>"`,
  `echo "<testcase name='$t' file='$t'><failure message='wrong'/></testcase>"`,
])}; echo '</testsuite>'`;
const SILENT = `${loop([':', ':'])}; exit $code`;

const holds = (file, value) => `test "$(cat ${file})" = ${value}\n`;
const PROJECT = { limit: '10', 'tests/limit.sh': holds('limit', 10) };
const NEW_TEST = { sum: '0', 'tests/sum.sh': holds('sum', 5) };
const SUM = [{ file: 'tests/sum.sh', name: 'tests/sum.sh' }];

async function open(files, runner, { commands, ...options } = {}) {
  const rig = await openRig(
    { ...PROJECT, 'check.sh': runner, ...files },
    { commands: { test: 'sh check.sh', ...commands }, ...options },
  );
  onTestFinished(rig.close);
  return rig;
}

describe('failures at the start', () => {
  const BROKEN = { a: '0', b: '0', 'tests/a.sh': holds('a', 1), 'tests/b.sh': holds('b', 1) };

  test('stop the run, by name', async () => {
    const rig = await open(BROKEN, TAP);
    await expect(rig.baseline()).rejects.toMatchObject({
      code: 'red-baseline',
      message: expect.stringMatching(/tests\/a.sh[^]*tests\/b.sh/),
      hint: expect.stringContaining('--accept-failures'),
    });
  });

  test('can be accepted, and then no others are, nor one that was mended', async () => {
    const rig = await open(BROKEN, TAP, { acceptFailures: true });
    expect((await rig.baseline()).gates[0].detail).toMatch(/accepted[^]*tests\/a.sh\ntests\/b.sh/);
    expect(refusal(await rig.green({ a: '1' }))).toBe('');
    expect(refusal(await rig.green({ a: '1', limit: '9' }))).toBe('tests: tests/limit.sh');
    const { head: mended } = await rig.turn({ a: '1' });
    expect(refusal(await rig.green({ a: '2' }, { from: mended }))).toBe('tests: tests/a.sh');
  });

  test('are not mended by bending or deleting the test', async () => {
    const rig = await open(BROKEN, TAP, { acceptFailures: true });
    expect(refusal(await rig.green({ 'tests/a.sh': 'true\n' }))).toMatch(/would now fail: "tests\/a.sh"/);
    expect(refusal(await rig.green({ 'tests/a.sh': null }))).toMatch(/removed.*"tests\/a.sh"/);
  });

  test('cannot be accepted when only an exit code tells of them', async () => {
    const rig = await open(BROKEN, SILENT, { acceptFailures: true });
    await expect(rig.baseline()).rejects.toMatchObject({ code: 'red-baseline' });
  });
});

describe('a test that fails once', () => {
  const failsOnce = () => `test ! -f sum || ! mkdir '${scratchFolder()}/seen' 2>/dev/null\n`;

  test('is reported as flaky when the task did not touch it', async () => {
    const rig = await open({ 'tests/port.sh': failsOnce() }, TAP);
    expect((await rig.green({ sum: '5' })).gates[0]).toMatchObject({ result: 'pass', flaky: ['tests/port.sh'] });
  });

  test('is a failure when the task wrote it', async () => {
    const rig = await open({}, `(${JUNIT}) > junit.xml`);
    expect(refusal(await rig.green({ sum: '5', 'tests/port.sh': failsOnce() }))).toContain('tests/port.sh');
  });
});

test('build, type-check and lint block only when they passed before the task', async () => {
  const commands = { build: 'test ! -f unbuildable', typecheck: 'test ! -f mistyped', lint: 'false' };
  const rig = await open({}, TAP, { commands });
  const usual = { tests: 'pass', build: 'pass', typecheck: 'pass', lint: 'inconclusive' };
  expect(results(await rig.baseline())).toEqual(usual);
  expect(results(await rig.green({ sum: '5' }))).toEqual({ ...usual, integrity: 'pass' });
  expect(refusal(await rig.green({ unbuildable: '', mistyped: '' }))).toMatch(
    /^build: `test ! -f unbuildable` exited 1[^]*typecheck: `test ! -f mistyped` exited 1/,
  );
});

test('the merge gate does not run the suite again on the files that just passed, though lint fails', async () => {
  const runs = `${scratchFolder()}/runs`;
  const rig = await open({}, `printf x >> '${runs}'; ${TAP}`, { commands: { lint: 'false' } });
  await rig.baseline();
  await rig.green({ sum: '5' });
  const change = await rig.turn({ sum: '5' });
  expect(results(await rig.candidate({ change }, change))).toEqual({ merge: 'pass' });
  expect(readFileSync(runs, 'utf8')).toBe('xx');
});

test('a suite that gives only an exit code still gates, and says what it could not check', async () => {
  const rig = await open({}, SILENT);
  expect((await rig.baseline()).gates[0].detail).toContain('Not checked: which test failed at RED');
  expect(refusal(await rig.red({ ...NEW_TEST, sum: '5' }, SUM))).toContain('no test fails yet');
  const red = await rig.red(NEW_TEST, SUM);
  expect(results(red)).toEqual({ red: 'inconclusive' });

  const done = { ...NEW_TEST, sum: '5' };
  const green = async (changes) => rig.green({ ...done, ...changes }, { red });
  expect(results(await green({}))).toEqual({ tests: 'pass', integrity: 'inconclusive' });
  expect(refusal(await green({ sum: '0' }))).toContain('exited 1');
  expect(refusal(await green({ sum: '0', 'tests/sum.sh': 'true\n' }))).toMatch(/tests\/sum.sh.*pass on the RED code/);
  expect(refusal(await green({ limit: '9', 'tests/limit.sh': 'true\n' }))).toContain('tests/limit.sh was changed');
  expect(refusal(await green({ 'check.sh': 'true\n' }))).toContain('check.sh was modified');
});

test.each([
  ['JUnit', JUNIT, 'results.xml'],
  ['TAP', TAP, 'results.tap'],
])('a %s file that "report" names gives the gates each test', async (_, runner, name) => {
  const rig = await open({}, `mkdir -p out; (${runner}) > out/${name}`, { report: 'out/*' });
  const red = await rig.red(NEW_TEST, SUM);
  expect(results(red), refusal(red)).toEqual({ red: 'pass' });
  const done = { ...NEW_TEST, sum: '5' };
  expect(results(await rig.green(done, { red }))).toEqual({ tests: 'pass', integrity: 'pass' });
  expect(refusal(await rig.green(NEW_TEST, { red }))).toContain('tests: tests/sum.sh');
  expect(refusal(await rig.green({ ...done, 'tests/limit.sh': null }, { red }))).toMatch(/removed.*"tests\/limit.sh"/);
});

test('work that passes alone may not fail, or hide a test, on the tip of the branch', async () => {
  const rig = await open({}, `test ! -f quiet || rm -f tests/sum.sh; ${TAP}`);
  const { head: tip } = await rig.turn({ ...NEW_TEST, sum: '5' });
  const merged = async (changes) => rig.candidate({ change: await rig.turn(changes) }, await rig.turn(changes, tip));
  expect(results(await merged({ other: '' }))).toEqual({ merge: 'pass' });
  expect(refusal(await merged({ sum: '6' }))).toContain('tests: tests/sum.sh');
  expect(refusal(await merged({ quiet: '' }))).toMatch(/not run: "tests\/sum.sh"/);
});
