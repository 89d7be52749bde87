import { type CommandResult, succeeded } from '../bench.ts';
import { isTestFile, isTestSupport } from '../runners/files.ts';
import type { TestResult } from '../suite.ts';
import { failingTests, quoted, testId } from '../test-names.ts';
import type { Concern, Evidence } from './concern.ts';
import { graftTests, testHolders } from './graft.ts';
import { byFile } from './lost-tests.ts';

/** Runs the tests as they were on the code as it is. An edit that only adds tests passes; one that bends a test does not. */
export async function oldTests({ lab, work, files, before, after }: Evidence): Promise<Concern[]> {
  if (!before || (before.tests.length === 0 && !succeeded(before))) return [];
  const { base, head } = work.change;
  const hadTests = new Set(before.tests.map(({ file }) => file));
  // New fixtures and helpers stay, as the code may use them. New tests and runner settings go.
  const paths = files
    .filter(({ path, status }) => !(status === 'added' && isTestSupport(path)))
    .map(({ path }) => path);
  const holders = await testHolders(lab.store, paths, { commit: base, tests: before.tests });
  const commit = await graftTests(lab.store, head, base, holders);
  if (commit === head) return [];
  // A Rust file may have changed only outside its tests. A test file that the graft takes away was new, not edited.
  const edited = (await lab.store.changedFiles({ base: head, head: commit }))
    .filter(({ path, status }) => status !== 'deleted' || !isTestFile(path))
    .map(({ path }) => path)
    .filter((path) => holders.get(path) === 'only' || hadTests.has(path));
  if (edited.length === 0) return [];

  const only = edited.every((path) => isTestFile(path) && hadTests.has(path))
    ? edited.map((file) => ({ file, name: '' }))
    : undefined;
  let result = await lab.tryTests(commit, only);
  if (!succeeded(result) && (result.runners.length === 0 || broken(result, after).length > 0)) {
    result = await lab.tryTests(commit, only, true);
  }
  const cutShort = result.incomplete !== undefined && before.incomplete === undefined;
  if (succeeded(result) && !cutShort) return [];
  if (result.tests.length === 0 || (cutShort && broken(result, after).length === 0)) {
    return edited.map((path) => ({
      files: [path],
      text: `${path} was changed, and the tests as they were fail on the new code.`,
    }));
  }

  const shared = edited.filter((path) => !hadTests.has(path));
  return [...byFile(broken(result, after))].map(([file, tests]) => {
    // A package that does not compile is reported under its folder, or under whichever file holds the error.
    const blamed = edited.includes(file)
      ? [file]
      : tests.some(({ cause }) => cause === 'load') || shared.length === 0
        ? edited
        : shared;
    const whole = tests.some(({ name }) => name === file) ? before.tests.filter((test) => test.file === file) : [];
    const names = quoted((whole.length > 0 ? whole : tests).map(({ name }) => name));
    return {
      files: [...new Set([file, ...blamed])],
      causes: shared,
      text: `${[...new Set([...blamed, ...shared])].join(', ')} changed so that these tests${file && ` in ${file}`}, as they were, would now fail: ${names}.`,
    };
  });
}

/** An accepted failure is excused only while it goes on failing: one that an edit to the test made pass is bent. */
function broken(result: CommandResult, after: CommandResult | undefined): TestResult[] {
  const stillFailing = new Set(failingTests(after).map(testId));
  return failingTests(result).filter((test) => !stillFailing.has(testId(test)));
}
