import type { GateResult } from '../model/gates.ts';
import type { Task } from '../model/plan.ts';
import type { NamedTest } from '../model/reports.ts';
import type { Red } from '../model/work.ts';
import { type CommandResult, succeeded } from './bench.ts';
import type { Lab } from './lab.ts';
import { failingWithoutSabotage } from './sabotage.ts';
import { findTests } from './suite.ts';
import { describeExit, failingTests, listed, testId, withMessage } from './test-names.ts';

/** Enough to prove a task, and few enough to carry in every prompt and event. */
const MAX_PROVED = 50;

export interface RedVerdict {
  gate: GateResult;
  /** The tests that are proved to fail for the right reason. */
  tests: NamedTest[];
}

const verdict = (result: GateResult['result'], detail?: string, log?: string, tests: NamedTest[] = []): RedVerdict => ({
  gate: { name: 'red', result, detail, log },
  tests,
});

export async function checkRed(lab: Lab, task: Task, red: Red): Promise<RedVerdict> {
  const noTest = red.noTest ?? (task.verifiesOnly ? 'The task only verifies.' : undefined);
  const excused = verdict('skipped', `No failing test: ${noTest}`);
  if (noTest !== undefined && red.tests.length === 0) return excused;
  const found = await proveFailure(lab, red);
  return found.gate.result === 'fail' && noTest !== undefined ? excused : found;
}

async function proveFailure(lab: Lab, { change, tests: named }: Red): Promise<RedVerdict> {
  if (change.head === change.base && named.length === 0) {
    return verdict(
      'fail',
      'You changed nothing and named no test. Write a failing test, or give the reason why none is possible as "noTest".',
    );
  }
  if (lab.commands.test === undefined) {
    return verdict(
      'fail',
      'No test command was found, so no test could run. Set one up in the usual way for the language, such as a "test" script in package.json.',
    );
  }
  const result = await lab.tryTests(change.head, named.length > 0 ? named : undefined);
  const { log } = result;
  if (result.setupFailed || result.timedOut) return verdict('fail', describeExit(result), log);
  if (result.runners.length === 0) return byExitCode(lab, change.base, result, named);

  const changed = (await lab.store.changedFiles(change)).map(({ path }) => path);
  const claims = named.length > 0 ? named : failingTests(result).filter(({ file }) => changed.includes(file) || !file);
  const faults = claims.flatMap((claim) => faultOf(claim, result) ?? []);
  if (faults.length > 0) return verdict('fail', listed([...new Set(faults)]), log);

  const failing = claims.flatMap((claim) => findTests(result.tests, claim)).filter(({ status }) => status === 'fail');
  if (failing.length === 0) {
    const what = claims.length > 0 ? `These pass already:\n${listed(claims.map(testId))}` : 'No new test fails.';
    return verdict(
      'fail',
      `${what}\nA test must fail until the task is done. Leave only stubs in this turn, and check real results.`,
      log,
    );
  }
  const proved = await failingWithoutSabotage(lab, change, failing);
  if (proved.length === 0) {
    const list = listed(failing.map(testId));
    return verdict(
      'fail',
      `These pass on the code as it was, and fail only because this turn changed it:\n${list}`,
      log,
    );
  }
  const distinct = new Map(proved.map(({ file, name }) => [testId({ file, name }), { file, name }]));
  return verdict('pass', undefined, log, [...distinct.values()].slice(0, MAX_PROVED));
}

/** Why a named test cannot count. One that passes on a stub is no fault as long as another fails. */
function faultOf(claim: NamedTest, result: CommandResult): string | undefined {
  const found = findTests(result.tests, claim);
  const unloaded = found.length === 0 ? failingTests(result).find(({ cause }) => cause === 'load') : undefined;
  const wrong = unloaded ?? found.find(({ status, cause }) => status === 'fail' && cause !== 'behaviour');
  if (wrong) {
    const why = wrong.cause === 'setup' ? 'in its set-up' : 'to load, compile or find a name';
    return `${withMessage(wrong)}\nThat fails ${why}, and so proves nothing. Add the stubs that it needs to reach its check.`;
  }
  if (found.length === 0) {
    const others = result.tests.filter(({ file }) => file === claim.file).map(({ name }) => name);
    const seen =
      others.length > 0
        ? `The tests in that file are: ${others.slice(0, 10).join('; ')}`
        : `\`${result.command}\` does not pick that file up.`;
    return `${testId(claim)} never ran. ${seen}`;
  }
  if (found.every(({ status }) => status === 'skip')) return `${testId(claim)} was skipped.`;
  const failed = found.filter(({ status }) => status === 'fail');
  if (claim.failure && failed.length > 0 && !failed.some(({ message }) => resembles(claim.failure!, message))) {
    return `${withMessage(failed[0]!)}\nThat is not the failure that you reported: ${claim.failure}`;
  }
  return undefined;
}

/** Agents shorten and reword, so half the words of the shorter text are enough. */
function resembles(reported: string, message: string | undefined): boolean {
  const [few = [], many = []] = [reported, message ?? '']
    .map((text) => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))])
    .sort((a, b) => a.length - b.length);
  return few.filter((word) => many.includes(word)).length >= few.length / 2;
}

async function byExitCode(lab: Lab, base: string, result: CommandResult, named: NamedTest[]): Promise<RedVerdict> {
  if ((await lab.reference(base)).test?.runners.length) {
    return verdict('fail', `The test runner reported nothing. ${describeExit(result)}`, result.log);
  }
  if (succeeded(result)) return verdict('fail', `\`${result.command}\` passes, so no test fails yet.`, result.log);
  const detail = 'The suite fails, but its exit code alone does not say which test failed, or why.';
  return verdict('inconclusive', detail, result.log, named);
}
