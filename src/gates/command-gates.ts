import type { GateResult } from '../model/gates.ts';
import type { Change } from '../model/work.ts';
import { type CommandResult, succeeded, type TrialResult } from './bench.ts';
import type { Lab } from './lab.ts';
import { isTestFile } from './runners/files.ts';
import { describeExit, failingTests, listed, testId, withMessage } from './test-names.ts';

const CLEAN_CHECKOUT = 'The suite runs in a clean checkout, without ignored files or edits to dependencies.';

export interface Examination {
  change: Change;
  /** Failing tests that the user accepted at the start, by id. */
  accepted: Set<string>;
  /** A failure in one of these files is the change's own, and gets no second chance. */
  touched: Set<string>;
  /** These very files have passed the gates, so that result stands, with the failures in it that were excused. */
  passedBefore?: boolean;
}

/** The tests, build, type-check and lint gates on `change.head`. */
export async function commandGates(
  lab: Lab,
  exam: Examination,
): Promise<{ gates: GateResult[]; results: TrialResult }> {
  const { head } = exam.change;
  let results = await lab.run(head, { reuse: exam.passedBefore ? 'any' : 'pass' });
  let tests = await testsGate(lab, results.test, exam);
  const first = results.test;
  if (tests.result === 'fail' && first && mayBeFlaky(first, exam)) {
    results = await lab.run(head, { reuse: 'none', alone: true });
    tests = await testsGate(lab, results.test, exam);
    const flaky = unaccepted(first, exam).map(testId);
    if (tests.result === 'pass') tests = { ...tests, flaky: flaky.length > 0 ? flaky : [first.command] };
  }
  const gates = [tests];
  for (const [name, result] of Object.entries(results)) {
    if (name !== 'test' && !result.setupFailed) gates.push(await checkGate(lab, name, result, exam.change));
  }
  return { gates, results };
}

const unaccepted = (result: CommandResult, { accepted }: Examination): CommandResult['tests'] =>
  failingTests(result).filter((test) => !accepted.has(testId(test)));

/** Suites that run side by side collide on ports and files. */
const mayBeFlaky = (result: CommandResult, exam: Examination): boolean =>
  !result.timedOut && unaccepted(result, exam).every(({ file }) => !exam.touched.has(file));

async function testsGate(lab: Lab, result: CommandResult | undefined, exam: Examination): Promise<GateResult> {
  const name = 'tests';
  if (!result) return { name, result: 'skipped', detail: 'There is no test command.' };
  const { log } = result;
  if (succeeded(result)) return { name, result: 'pass', log };
  const failing = unaccepted(result, exam);
  if (failing.length > 0) {
    const missing = failing.some(({ cause, message }) => cause === 'load' || message?.includes('ENOENT'));
    return {
      name,
      result: 'fail',
      log,
      detail: listed(failing.map(withMessage)) + (missing ? `\n${CLEAN_CHECKOUT}` : ''),
    };
  }
  const stillFailing = failingTests(result).map(testId);
  if (stillFailing.length > 0 && !result.timedOut) {
    return { name, result: 'pass', log, detail: `Still failing, as accepted at the start:\n${listed(stillFailing)}` };
  }
  if (await foundNoTests(lab, result, exam.change.head)) {
    return { name, result: 'skipped', log, detail: 'The project has no tests yet.' };
  }
  return { name, result: 'fail', log, detail: describeExit(result) };
}

/** pytest, vitest and jest exit non-zero in a project that has no tests. */
async function foundNoTests(lab: Lab, result: CommandResult, commit: string): Promise<boolean> {
  if (result.timedOut || result.tests.length > 0 || !/\bno test(s| files)? (found|ran)/i.test(result.tail))
    return false;
  return !(await lab.store.files(commit)).paths.some(isTestFile);
}

async function checkGate(lab: Lab, name: string, result: CommandResult, change: Change): Promise<GateResult> {
  const { log } = result;
  if (succeeded(result)) return { name, result: 'pass', log };
  const before = change.base === change.head ? result : (await lab.reference(change.base))[name];
  if (!before || succeeded(before)) return { name, result: 'fail', log, detail: describeExit(result) };
  return {
    name,
    result: 'inconclusive',
    log,
    detail: `\`${result.command}\` already fails without this run's work, so it blocks nothing.`,
  };
}
