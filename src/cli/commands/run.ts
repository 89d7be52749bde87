import type { RunOptions } from '../../api/run.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { nextSteps, summary } from '../../terminal/wording/summary.ts';
import { conduct, type Flags } from '../conduct.ts';
import { pipedPlan } from '../plan-path.ts';
import { withDashboard } from '../with-dashboard.ts';

export async function runCommand(plan: string, { ui, ...flags }: Flags & { ui?: boolean }): Promise<number> {
  const planText = await pipedPlan(plan);
  return withDashboard({ ui }, (hooks) => runAndReport({ ...hooks, plan, planText }, flags));
}

export async function runAndReport(
  source: Pick<RunOptions, 'plan' | 'planText' | 'planName' | 'ask' | 'onEvent'>,
  { json, budget, ...options }: Flags,
): Promise<number> {
  const { status, exitCode } = await conduct({ ...options, ...source, budgetUsd: budget }, json);
  if (status) {
    const plan = source.planText === undefined ? source.plan : status.plan;
    (json ? stderr : stdout).print([...summary(status), ...nextSteps(status, plan)]);
  }
  return exitCode;
}
