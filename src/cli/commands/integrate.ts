import { integrate } from '../../api/integrate.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { nextSteps, summary } from '../../terminal/wording/summary.ts';
import { conductWith, type Flags } from '../conduct.ts';

export async function integrateCommand(branches: string[], { json, budget, ...flags }: Flags): Promise<number> {
  const { status, exitCode } = await conductWith(
    (hooks) => integrate({ ...flags, ...hooks, branches, budgetUsd: budget }),
    json,
  );
  if (status) (json ? stderr : stdout).print([...summary(status), ...nextSteps(status, status.plan)]);
  return exitCode;
}
