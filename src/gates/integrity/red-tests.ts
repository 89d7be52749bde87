import type { NamedTest } from '../../model/reports.ts';
import { type CommandResult, succeeded } from '../bench.ts';
import { isTestFile } from '../runners/files.ts';
import { idsOf, isWithin, quoted, testId } from '../test-names.ts';
import type { Concern, Evidence } from './concern.ts';
import { graftTests, testHolders } from './graft.ts';

/** What became of the tests that were edited after RED. */
interface Forms {
  /** The final tests on the RED code. */
  final: CommandResult;
  /** The RED tests on the final code. */
  first: CommandResult;
  /** The files whose tests, fixtures or helpers differ between the two. */
  edited: string[];
}

const passesIn = ({ tests }: CommandResult, wanted: NamedTest): boolean => {
  const same = tests.filter(
    ({ file, name }) => file === wanted.file && (name === wanted.name || isWithin(name, wanted.name)),
  );
  return same.some(({ status }) => status === 'pass') && same.every(({ status }) => status !== 'fail');
};

const names = (tests: NamedTest[]): string => quoted(tests.map(testId));
const gone = (tests: NamedTest[]): string =>
  `These tests failed at RED, and do not pass now under the same names: ${names(tests)}.`;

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
  const { store } = lab;
  const moved = await store.apply(red.change, change.base);
  const redCode = moved.conflicts.length === 0 ? moved.commit : red.change.head;
  const paths = [...files, ...(await store.changedFiles(red.change))].map(({ path }) => path);
  const holders = await testHolders(store, paths, { commit: red.change.head, tests: red.tests });
  const finalOnRed = await graftTests(store, redCode, change.head, holders);
  if (finalOnRed === redCode) {
    const missing = unproved(red.tests, after);
    return missing.length > 0 ? [{ files: [], text: gone(missing) }] : [];
  }

  const redOnFinal = await graftTests(store, change.head, redCode, holders);
  const [final, first, edits] = await Promise.all([
    lab.tryTests(finalOnRed, only),
    lab.tryTests(redOnFinal, only),
    store.changedFiles({ base: redCode, head: finalOnRed }),
  ]);
  const forms = { final, first, edited: edits.map(({ path }) => path) };
  return after.runners.length === 0 ? byExitCode(red.tests, forms) : byResults(red.tests, forms, before, after);
}

/** A task may be to write a test helper or a fixture. Then that is the implementation, and the tests are as they were. */
const supportAlone = (red: NamedTest[], edited: string[]): string[] =>
  edited.some((path) => isTestFile(path) || red.some(({ file }) => file === path)) ? [] : edited;

function byExitCode(red: NamedTest[], { final, first, edited }: Forms): Concern[] {
  const what = `${edited.join(', ')} changed after RED, and the tests`;
  if (succeeded(final)) return [{ files: supportAlone(red, edited), text: `${what} now pass on the RED code.` }];
  return succeeded(first) ? [] : [{ files: edited, text: `${what} would fail as first written.` }];
}

function byResults(red: NamedTest[], forms: Forms, before: Evidence['before'], after: CommandResult): Concern[] {
  const { final, first, edited } = forms;
  const what = `${edited.join(', ')} changed after RED, and these tests`;
  const toothless = red.filter((test) => passesIn(final, test));
  if (toothless.length > 0) {
    return [{ files: supportAlone(red, edited), text: `${what} now pass on the RED code: ${names(toothless)}.` }];
  }
  const passedBefore = idsOf(before?.tests, 'pass');
  const stillBites = final.tests.some(
    (test) => test.cause === 'behaviour' && !passedBefore.has(testId(test)) && passesIn(after, test),
  );
  const [missing, bent] = [unproved(red, after), unproved(red, first)];
  if (missing.length > 0) {
    const provable = stillBites || bent.length === 0;
    return [{ files: provable ? missing.map(({ file }) => file) : [], leave: 'declared', text: gone(missing) }];
  }
  const biting = idsOf(final.tests, 'behaviour');
  if (bent.length > 0) {
    const text = `${what} would fail as first written: ${names(bent)}.`;
    // When the edited tests do not even load on the RED code, nothing shows that they can fail.
    return [{ files: edited, text, ...(bent.some((test) => !biting.has(testId(test))) && { leave: 'declared' }) }];
  }
  const untried = red.filter((test) => !biting.has(testId(test)));
  if (untried.length === 0) return [];
  const text = `${what} no longer run on the RED code: ${names(untried)}. As first written they pass. Check that they can still fail.`;
  return [{ files: edited, leave: 'not-needed', text }];
}
