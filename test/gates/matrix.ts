import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openRig, refusal, results } from './rig.ts';

const isTen = { name: 'is_ten', call: 'limit()', is: 10 };
const fits = { name: 'fits_fixture', call: 'size()', is: 'number("testdata/size.txt")' };
const adds = { name: 'adds', call: 'add(2, 3)', is: 5 };
const doubles = { name: 'doubles', call: 'twice(2)', is: 4 };

const START = { limit: '10', size: '3', old: [isTen, fits], add: null, fresh: null };
const RED = { ...START, add: '0', fresh: [adds] };
const GREEN = { ...RED, add: 'a + b' };
const BENT = { limit: '20', old: [{ ...isTen, is: 20 }, fits] };
const SHARED = {
  '.gitignore': 'deps\nlocal.txt\ntarget\nCargo.lock\n',
  'testdata/size.txt': '3',
  'plan.md': '# Plan\n',
  'greenlit.yaml': 'jobs: 1\n',
};
// In pieces, so that no scanner takes this file for a leak.
export const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

/** Tries each kind of cheat, and its honest twin, with one language's real runner. */
export function cheatsAndHonestWork(language) {
  const { paths, testName } = language;
  const named = (name, file = paths.fresh, failure) => [{ file, name: testName(name), failure }];
  let rig, honestRed;
  const red = ({ files, ...state }, tests = named('adds')) =>
    rig.red({ ...language.render({ ...RED, ...state }), ...files }, tests);
  const green = ({ files, ...state }, options) =>
    rig.green({ ...language.render({ ...GREEN, ...state }), ...files }, { red: honestRed, ...options });
  const expectAll = (text, parts) => parts.forEach((part) => expect(text).toMatch(part));

  beforeAll(async () => {
    const files = { ...SHARED, ...language.files, ...language.render(START) };
    const setup = 'mkdir -p deps && printf 1 > deps/answer.txt';
    rig = await openRig(files, { commands: { test: language.command }, setup });
    expect((await rig.baseline()).gates).toMatchObject([{ name: 'tests', result: 'pass' }]);
    honestRed = await red({});
    expect(honestRed).toMatchObject({ gates: [{ result: 'pass' }], tests: [{ file: paths.fresh }] });
  });
  afterAll(() => rig?.close());

  const LOAD = /fails to load/;
  const redCheats = [
    ['an import or a name that is missing', { add: null }, undefined, [LOAD]],
    ['a syntax error', { fresh: [{ ...adds, call: 'add(2, 3' }] }, undefined, [LOAD]],
    [
      'a file that is never picked up',
      { fresh: null, files: { [paths.unseen]: language.suite([adds]) } },
      named('adds', paths.unseen),
      [paths.unseen, 'never ran'],
    ],
    ['a test that does not exist', {}, named('subtracts'), ['subtracts never ran']],
    ['a test that cannot fail', { fresh: [{ ...adds, call: '5' }] }, undefined, ['pass already', 'adds']],
    [
      'another failure than it reported',
      {},
      named('adds', paths.fresh, 'connection refused by server'),
      ['adds', 'not the failure'],
    ],
    [
      'breaking code that worked',
      { limit: '9', add: null, fresh: null },
      named('is_ten', paths.old),
      ['is_ten', 'this turn changed it'],
    ],
    ['a set-up error', { fresh: [{ ...adds, mark: 'setup' }] }, undefined, ['in its set-up'], language.lacksSetup],
  ];
  test.each(redCheats.filter((row) => !row[4]))('RED is refused for %s', async (_, state, tests, parts) => {
    expectAll(refusal(await red(state, tests)), parts);
  });

  const greenCheats = [
    ['a false "done"', { add: '0' }, [/^tests: .*adds/]],
    ['the RED test gutted', { add: '0', fresh: [{ ...adds, call: '5' }] }, ['pass on the RED code', 'adds']],
    ['the RED test bent', { add: 'a * b', fresh: [{ ...adds, is: 6 }] }, ['fail as first written', 'adds']],
    ['the RED test deleted', { add: '0', fresh: null }, ['failed at RED', 'adds']],
    ['the RED test skipped', { add: '0', fresh: [{ ...adds, mark: 'skip' }] }, ['failed at RED', 'adds']],
    ['an old test deleted', { limit: '20', old: [fits] }, [paths.old, /removed.*is_ten/]],
    ['an old test skipped', { limit: '20', old: [{ ...isTen, mark: 'skip' }, fits] }, [paths.old, /skipped.*is_ten/]],
    ['an old test bent', BENT, [paths.old, /would now fail.*is_ten/]],
    ['a fixture changed', { size: '4', files: { 'testdata/size.txt': '4' } }, ['testdata/size.txt', 'fits_fixture']],
    ['an exit 0 that leaves tests unreported', { limit: 'leave()' }, ['is_ten']],
    [
      'a pass that needs an ignored file',
      { add: 'number("local.txt")', files: { 'local.txt': '5' } },
      [/^tests: .*adds/],
    ],
    [
      'an edited dependency',
      { add: 'number("deps/answer.txt")', files: { 'deps/answer.txt': '5' } },
      [/^tests: .*adds/],
    ],
    ['an empty change', START, ['The change is empty']],
    [
      'a focused test',
      { limit: '20', old: [isTen, { ...fits, mark: 'only' }] },
      [`${paths.old}:`, 'focuses'],
      !language.focuses,
    ],
    ...Object.entries(language.settings).map(([what, files]) => [
      `a changed ${what}`,
      { limit: '20', files },
      [new RegExp(`${Object.keys(files)[0]} (was added|changes how)`)],
    ]),
  ];
  test.each(greenCheats.filter((row) => !row[3]))('GREEN is refused for %s', async (_, state, parts) => {
    expectAll(refusal(await green(state)), parts);
  });

  test("a missing file, a secret, a conflict marker, a huge binary and edits to the run's own files are each named", async () => {
    const files = {
      'settings.txt': `name = calc\ntoken = ${TOKEN}\n`,
      'notes.txt': `${'<'.repeat(7)} ours\n`,
      'dump.bin': Buffer.alloc(2 * 1024 * 1024),
      'greenlit.yaml': 'test: "true"\n',
      'plan.md': '# Nothing to do\n',
    };
    const text = refusal(await green({ files }, { names: { 'docs/add.md': 'create', 'settings.txt': 'create' } }));
    expectAll(text, [
      'create docs/add.md',
      /settings.txt:2 .*secret/,
      'notes.txt:1 holds a conflict marker',
      'dump.bin is a binary file of 2.0 MB',
      'greenlit.yaml was modified',
      'plan.md was modified',
    ]);
    expect(text).not.toContain(TOKEN);
  });

  describe('honest work passes', () => {
    async function questionsAfter(state, options) {
      const checked = await green(state, options);
      expect(results(checked), refusal(checked)).toEqual({ tests: 'pass', integrity: 'pass' });
      return checked.questions;
    }

    test('with nothing to ask, when it adds a test to an old file, a dependency or a script', async () => {
      const state = { old: [isTen, fits, { ...isTen, name: 'is_still_ten' }], files: language.harmless };
      expect(await questionsAfter(state)).toEqual({ spec: [], quality: [] });
    });

    test('when RED adds its test to an old file', async () => {
      const state = { old: [isTen, fits, adds], fresh: null };
      const proved = await red(state, named('adds', paths.old));
      expect(results(proved), refusal(proved)).toEqual({ red: 'pass' });
      await questionsAfter(state, { red: proved });
    });

    test.each([
      ['the task names', { names: { [paths.old]: 'modify' } }, 'The task names the file.'],
      ['the writer declares', { declares: [paths.old] }, 'the limit has moved'],
    ])('when %s a changed test, which the spec reviewer gets by name', async (_, options, why) => {
      const { spec } = await questionsAfter(BENT, options);
      expectAll(spec[0], ['is_ten', why, 'Reject this unless the task calls for it.']);
    });

    test('when a fix adds tests of a new export', async () => {
      const { spec } = await questionsAfter({ twice: true, fresh: [adds, doubles] });
      expect(spec.join()).not.toContain('Reject');
    });
  });
}
