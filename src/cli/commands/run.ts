import { stderr, stdout } from '../../terminal/screen.ts';
import { nextSteps, summary } from '../../terminal/wording/summary.ts';
import { conduct, type Flags } from '../conduct.ts';
import { pipedPlan } from '../plan-path.ts';

export async function runCommand(plan: string, { json, budget, ...options }: Flags): Promise<number> {
  const { status, exitCode } = await conduct(
    { ...options, plan, planText: await pipedPlan(plan), budgetUsd: budget },
    json,
  );
  if (status)
    (json ? stderr : stdout).print([...summary(status), ...nextSteps(status, plan === '-' ? status.plan : plan)]);
  return exitCode;
}
