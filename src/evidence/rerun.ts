import { type Bench, type CommandResult, succeeded } from '../gates/bench.ts';
import { unproved } from '../gates/integrity/red-tests.ts';
import { describeExit, failingTests, listed, testId, withMessage } from '../gates/test-names.ts';
import type { Verification } from '../model/evidence.ts';
import type { RecordedRun } from './provenance.ts';

type Outcome = Pick<Verification, 'commands' | 'tests' | 'problems'>;

/** Runs the recorded commands in their order, in one clean checkout of the commit. */
export async function rerun(
  bench: Bench,
  commit: string,
  recorded: RecordedRun[],
  signal: AbortSignal,
): Promise<Outcome> {
  const runs = recorded.filter(({ repeatable }) => repeatable);
  if (runs.length === 0) return { commands: [], tests: [], problems: [] };
  const others = Object.fromEntries(runs.map(({ command }, at) => [`run-${at + 1}`, command]));
  const results = Object.values(await bench.run({ commit, commands: { others }, reuse: 'none', signal }));
  const checked = runs.map((run, at) => ({ run, result: results[at]!, fault: faultOf(run, results[at]!) }));
  return {
    commands: checked.map(({ run, result, fault }) => ({
      command: run.command,
      exitCode: result.exitCode,
      holds: !fault,
    })),
    tests: checked.flatMap(({ run, fault }) => (fault ? [] : run.passing.map(testId))),
    problems: [...new Set(checked.flatMap(({ fault }) => fault ?? []))],
  };
}

/** What failed when the task landed, such as a failure that the user accepted, may fail again. Nothing else may. */
function faultOf(run: RecordedRun, result: CommandResult): string | undefined {
  if (result.setupFailed || result.timedOut) return describeExit(result);
  const known = new Set(run.failing);
  const failing = failingTests(result).filter((test) => !known.has(testId(test)));
  if (failing.length > 0) return `These tests fail:\n${listed(failing.map(withMessage))}`;
  if (run.succeeded && !succeeded(result)) return describeExit(result);
  const missing = result.runners.length === 0 ? run.passing : unproved(run.passing, result);
  return missing.length > 0 ? `These recorded tests did not pass:\n${listed(missing.map(testId))}` : undefined;
}
