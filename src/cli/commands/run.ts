import { stderr, stdout } from '../../terminal/screen.ts';
import { nextSteps, summary } from '../../terminal/wording/summary.ts';
import { conduct } from '../conduct.ts';

interface Flags {
  jobs?: number;
  profile?: string;
  agent?: string;
  budget?: number;
  only?: string[];
  retry?: string[];
  skip?: string[];
  acceptFailures?: boolean;
  json?: boolean;
}

export async function runCommand(plan: string, { json, retry, ...lasting }: Flags): Promise<number> {
  const { budget, ...options } = lasting;
  const { status, exitCode } = await conduct({ ...options, plan, retry, budgetUsd: budget }, json);
  const again = [
    plan,
    ...Object.entries(lasting).flatMap(([flag, value]) =>
      flag === 'acceptFailures' ? ['--accept-failures'] : [`--${flag}`, String(value)],
    ),
  ];
  if (status) (json ? stderr : stdout).print([...summary(status), ...nextSteps(status, again)]);
  return exitCode;
}
