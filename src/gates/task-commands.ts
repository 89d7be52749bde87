import type { GateResult } from '../model/gates.ts';
import { inOrder, succeeded } from './bench.ts';
import type { Lab } from './lab.ts';
import { describeExit } from './test-names.ts';

const NOT_FOUND = 127;

/** The commands that a task itself says must pass. Empty when the other gates already run them all. */
export async function taskCommands(lab: Lab, commands: string[], commit: string): Promise<GateResult[]> {
  const own = commands.filter((command) => inOrder(lab.commands).every(([, other]) => other !== command));
  if (own.length === 0) return [];
  const name = 'task-commands';
  const results = await lab.tryCommands(commit, own);
  const failed = results.filter((result) => !succeeded(result));
  // No fix can install a program on this machine. A script of the project's own that is missing is the task's fault.
  const theirs = failed.filter(({ exitCode, command }) => exitCode !== NOT_FOUND || /^(\S*\/|(ba)?sh )/.test(command));
  if (failed.length === 0) return [{ name, result: 'pass', log: results[0]!.log }];
  const shown = theirs.length > 0 ? theirs : failed;
  return [
    {
      name,
      result: theirs.length > 0 ? 'fail' : 'inconclusive',
      log: shown[0]!.log,
      detail: shown.map(describeExit).join('\n'),
    },
  ];
}
