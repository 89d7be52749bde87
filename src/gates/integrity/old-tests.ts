import { type CommandResult, succeeded } from '../bench.ts';
import { isTestFile, isTestSupport } from '../runners/files.ts';
import type { TestResult } from '../suite.ts';
import { failingTests, quoted, testId } from '../test-names.ts';
import type { Concern, Evidence } from './concern.ts';
import { graftTests, holdsTests } from './graft.ts';
import { byFile } from './lost-tests.ts';

/** Runs the tests as they were on the code as it is. An edit that only adds tests passes; one that bends a test does not. */
export async function oldTests({ lab, work, files, before }: Evidence): Promise<Concern[]> {
  if (!before || (before.tests.length === 0 && !succeeded(before))) return [];
  const { base, head } = work.change;
  const hadTests = new Set(before.tests.map(({ file }) => file));
  // New fixtures and helpers stay, as the code may use them. New tests and runner settings go.
  const restored = files.filter(({ path, status }) => holdsTests(path) && !(status === 'added' && isTestSupport(path)));
  const edited = restored
    .filter(
      ({ path, status }) =>
        (status !== 'added' || !isTestFile(path)) && (holdsTests(path) === 'only' || hadTests.has(path)),
    )
    .map(({ path }) => path);
  if (edited.length === 0) return [];
  const commit = await graftTests(
    lab.store,
    head,
    base,
    restored.map(({ path }) => path),
  );
  if (commit === head) return [];

  const only = edited.every((path) => isTestFile(path) && hadTests.has(path))
    ? edited.map((file) => ({ file, name: '' }))
    : undefined;
  let result = await lab.tryTests(commit, only);
  if (!succeeded(result) && (result.runners.length === 0 || broken(result, before).length > 0)) {
    result = await lab.tryTests(commit, only, true);
  }
  if (succeeded(result)) return [];
  if (result.tests.length === 0) {
    return edited.map((path) => ({
      files: [path],
      text: `${path} was changed, and the tests as they were fail on the new code.`,
    }));
  }

  const shared = edited.filter((path) => !hadTests.has(path));
  return [...byFile(broken(result, before))].map(([file, tests]) => {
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
      text: `${blamed.join(', ')} changed so that these tests${file && ` in ${file}`}, as they were, would now fail: ${names}.`,
    };
  });
}

function broken(result: CommandResult, before: CommandResult): TestResult[] {
  const alreadyFailing = new Set(failingTests(before).map(testId));
  return failingTests(result).filter((test) => !alreadyFailing.has(testId(test)));
}
