import type { Change } from '../model/work.ts';
import { graftTests, testHolders } from './integrity/graft.ts';
import type { Lab } from './lab.ts';
import type { TestResult } from './suite.ts';
import { idsOf, testId } from './test-names.ts';

/** Breaking code that worked makes any test fail. These are the failures that the RED turn did not cause that way. */
export async function failingWithoutSabotage(lab: Lab, change: Change, failing: TestResult[]): Promise<TestResult[]> {
  const { store } = lab;
  const files = await store.changedFiles(change);
  const paths = files.map(({ path }) => path);
  const holders = await testHolders(store, paths, { commit: change.head, tests: failing });
  if (files.every(({ path, status }) => status === 'added' || holders.get(path) === 'only')) return failing;
  const tryOn = async (commit: string, tests: TestResult[]): Promise<TestResult[]> => {
    const only = tests.map(({ file, name }) => ({ file, name }));
    return (await lab.tryTests(commit, only)).tests;
  };

  const added = files.filter(({ status }) => status === 'added').map(({ path }) => path);
  const withStubs = await store.overlay(change.base, change.head, added);
  const unedited = await graftTests(store, withStubs, change.head, holders);
  if ((await store.treeOf(unedited)) === (await store.treeOf(change.head))) return failing;
  const onUnedited = await tryOn(unedited, failing);
  const [passing, stillFailing] = [idsOf(onUnedited, 'pass'), idsOf(onUnedited, 'behaviour')];
  const left = failing.filter((test) => !passing.has(testId(test)));

  // A test file that needs a stub in an existing file does not load without it. Its earlier form does.
  const passedBefore = idsOf((await lab.reference(change.base)).test?.tests, 'pass');
  const doubtful = left.filter((test) => passedBefore.has(testId(test)) && !stillFailing.has(testId(test)));
  if (doubtful.length === 0) return left;
  const broken = idsOf(await tryOn(await graftTests(store, change.head, change.base, holders), doubtful), 'behaviour');
  return left.filter((test) => !doubtful.includes(test) || !broken.has(testId(test)));
}
