import { GreenlitError } from '../model/errors.ts';
import type { GateResult } from '../model/gates.ts';
import type { CommandResult } from './bench.ts';
import { failingTests } from './test-names.ts';

export const EXIT_CODE_ONLY =
  'The test command gives only an exit code. Not checked: which test failed at RED and why, and whether a test was skipped or left unreported. A JUnit or TAP report, named by "report" in greenlit.yaml, turns those checks on.';

/** Stops a run that could prove nothing, before it costs anything. */
export function requireGreen(gate: GateResult, result: CommandResult | undefined, folder: string): void {
  if (gate.result !== 'fail' || !result) return;
  const output = `The full output is in ${folder}/${result.log}.`;
  if (result.setupFailed) {
    throw new GreenlitError('setup-failed', gate.detail!, {
      hint: `Give a command that works in a fresh clone as "setup" in greenlit.yaml. ${output}`,
    });
  }
  const accept =
    failingTests(result).length > 0 ? ' If the plan is meant to fix them, run it with --accept-failures.' : '';
  throw new GreenlitError('red-baseline', `The tests fail before any task has run.\n${gate.detail}`, {
    hint: `Mend them and commit.${accept} If they pass in your checkout, they may need an ignored file or a set-up step: see "copy" and "setup" in greenlit.yaml. ${output}`,
  });
}

export function requireSmoke(gate: GateResult, folder: string): void {
  if (gate.result !== 'fail') return;
  throw new GreenlitError('red-baseline', `The smoke test fails before any task has run.\n${gate.detail}`, {
    hint: `Mend it, or start what it connects to. If the plan is meant to fix it, run with --accept-failures. The full output is in ${folder}/${gate.log}.`,
  });
}
