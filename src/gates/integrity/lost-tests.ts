import { isRunnerConfig, isTestFile, isTestSupport, testSettings } from '../runners/files.ts';
import type { TestResult } from '../suite.ts';
import { isWithin, quoted, testId } from '../test-names.ts';
import type { Concern, Evidence } from './concern.ts';

/** A failure to load stands for a file and not for a test, so it rightly goes away once the file is mended. */
const ranAsTest = ({ status, cause }: TestResult): boolean => status === 'pass' || cause === 'behaviour';

export function byFile(tests: TestResult[]): Map<string, TestResult[]> {
  const groups = new Map<string, TestResult[]>();
  for (const test of tests) (groups.get(test.file) ?? groups.set(test.file, []).get(test.file)!).push(test);
  return groups;
}

/** Tests that ran before the change and do not run after it, however that came about. */
export function lostTests({ before, after, files }: Pick<Evidence, 'before' | 'after' | 'files'>): Concern[] {
  const changed = new Set(files.map(({ path }) => path));
  const causes = [...changed].filter(
    (path) => isRunnerConfig(path) || isTestSupport(path) || testSettings(path, '') !== undefined,
  );
  const now = byFile(after?.tests ?? []);
  const concerns: Concern[] = [];
  for (const [file, earlier] of byFile(before?.tests.filter(ranAsTest) ?? [])) {
    const results = now.get(file) ?? [];
    const running = results.filter(({ status }) => status !== 'skip');
    const left = new Map<string, number>();
    for (const { name } of running) left.set(name, (left.get(name) ?? 0) + 1);
    const lost = earlier
      .map(({ name }) => name)
      .filter((name) => left.set(name, (left.get(name) ?? 0) - 1).get(name)! < 0)
      .filter((name) => !running.some((test) => isWithin(test.name, name)));
    const skipped = new Set(results.filter(({ status }) => status === 'skip').map(({ name }) => name));
    // Some names hold a port, a date or a value from the code, and differ from run to run in a file that nobody edited.
    const renamed =
      file !== '' && !changed.has(file) && running.length >= earlier.length && !lost.some((name) => skipped.has(name));
    if (lost.length === 0 || renamed) continue;
    const how = lost.every((name) => skipped.has(name)) ? 'are now skipped' : 'were removed or are not run';
    const text = `These tests${file && ` in ${file}`} ${how}: ${quoted(lost)}.`;
    concerns.push({ files: [file], causes: changed.has(file) ? [] : causes, text });
  }

  const named = new Set(concerns.flatMap((concern) => concern.files));
  for (const { path, status } of files) {
    if (status === 'deleted' && isTestFile(path) && !named.has(path)) {
      concerns.push({ files: [path], text: `The test file ${path} was deleted.` });
    }
  }
  if (after?.incomplete && after.incomplete !== before?.incomplete) {
    concerns.push({ files: [], text: `The suite ended before it had reported everything: ${after.incomplete}` });
  }
  return concerns;
}

/** Work in hand has no RED to be held to, so a fixer is held to the tests that it came with. */
export async function lostTestsInHand({ lab, task, work, after, files }: Evidence): Promise<Concern[]> {
  if (!task?.inHand || work.turns === 0) return [];
  const { base, head } = task.inHand.change;
  const [{ test: without }, { test: brought }] = await Promise.all([lab.reference(base), lab.reference(head)]);
  if (!brought) return [];
  const old = new Set(without?.tests.map(testId));
  const before = { ...brought, tests: brought.tests.filter((test) => !old.has(testId(test))) };
  return lostTests({ before, after, files: files.filter(({ status }) => status !== 'deleted') });
}
