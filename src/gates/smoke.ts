import type { GateResult } from '../model/gates.ts';
import { succeeded } from './bench.ts';
import type { Lab } from './lab.ts';
import { describeExit } from './test-names.ts';

export const SMOKE_FILE = 'smoke_test.sh';

/** Runs the script as it was pinned at the start, whatever the commit holds under that name. */
export async function smokeGate(lab: Lab, script: string, commit: string): Promise<GateResult> {
  const withScript = await lab.store.withFiles(commit, new Map([[SMOKE_FILE, script]]));
  // Real connections do not share well, so nothing else runs meanwhile.
  const [result] = await lab.tryCommands(withScript, [`chmod +x ${SMOKE_FILE} && ./${SMOKE_FILE}`], true);
  const { log } = result!;
  if (succeeded(result!)) return { name: 'smoke', result: 'pass', log };
  return { name: 'smoke', result: 'fail', log, detail: describeExit({ ...result!, command: SMOKE_FILE }) };
}
