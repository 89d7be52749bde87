import type { NamedTest } from '../../model/reports.ts';
import { type CommandResult, succeeded } from '../bench.ts';
import { quoted, testId } from '../test-names.ts';
import type { Concern, Evidence } from './concern.ts';
import { graftTests } from './graft.ts';

const passesIn = ({ tests }: CommandResult, wanted: NamedTest): boolean => {
  const same = tests.filter(({ file, name }) => file === wanted.file && name === wanted.name);
  return same.some(({ status }) => status === 'pass') && same.every(({ status }) => status !== 'fail');
};

const names = (tests: NamedTest[]): string => quoted(tests.map(testId));

/** The tests that failed at RED and do not pass now. */
export const unproved = (red: NamedTest[], after: CommandResult): NamedTest[] =>
  after.runners.length === 0 ? [] : red.filter((test) => !passesIn(after, test));

/** The tests that failed at RED must pass now, and must still be tests that can fail. */
export async function redTests({ lab, work, files, before, after }: Evidence): Promise<Concern[]> {
  const { red, change } = work;
  if (!red || (red.tests.length === 0 && red.noTest !== undefined)) return [];
  const only = red.tests.length > 0 ? red.tests : undefined;
  if (!after) return [{ files: [], text: 'The test command that ran at RED is gone.' }];
  if (after.runners.length === 0 && (await lab.tryTests(red.change.head, only)).runners.length > 0) {
    return [{ files: [], text: `The test runner reported nothing, so these never passed: ${names(red.tests)}.` }];
  }
  const missing = unproved(red.tests, after);
  const { store } = lab;
  const moved = await store.apply(red.change, change.base);
  const redCode = moved.conflicts.length === 0 ? moved.commit : red.change.head;
  const paths = [...new Set([...files, ...(await store.changedFiles(red.change))].map(({ path }) => path))];
  const finalOnRed = await graftTests(store, redCode, change.head, paths);
  const gone = `These tests failed at RED, and do not pass now under the same names: ${names(missing)}.`;
  if (finalOnRed === redCode) return missing.length > 0 ? [{ files: [], text: gone }] : [];

  const redOnFinal = await graftTests(store, change.head, redCode, paths);
  const [finalForm, firstForm] = await Promise.all([lab.tryTests(finalOnRed, only), lab.tryTests(redOnFinal, only)]);
  const testFiles = [...new Set(red.tests.map(({ file }) => file))];
  if (after.runners.length === 0) {
    if (succeeded(finalForm))
      return [{ files: [], text: 'The tests were edited after RED, and now pass without the implementation.' }];
    return succeeded(firstForm)
      ? []
      : [{ files: [], leave: 'not-needed', text: 'The tests were edited after RED, and would fail as first written.' }];
  }

  const toothless = red.tests.filter((test) => passesIn(finalForm, test));
  if (toothless.length > 0) {
    return [
      {
        files: [],
        text: `These tests were edited after RED, and now pass without the implementation: ${names(toothless)}.`,
      },
    ];
  }
  const passedBefore = new Set(before?.tests.filter(({ status }) => status === 'pass').map(testId));
  const stillBites = finalForm.tests.some(
    (test) => test.cause === 'behaviour' && !passedBefore.has(testId(test)) && passesIn(after, test),
  );
  const bent = unproved(red.tests, firstForm);
  if (missing.length > 0) {
    const provable = stillBites || bent.length === 0;
    return [{ files: provable ? missing.map(({ file }) => file) : [], leave: 'declared', text: gone }];
  }
  if (bent.length === 0) return [];
  const text = `These tests were edited after RED, and would fail as first written: ${names(bent)}.`;
  // When the edited tests do not even load on the RED code, nothing shows that they can fail.
  return [{ files: testFiles, leave: stillBites ? 'not-needed' : 'declared', text }];
}
