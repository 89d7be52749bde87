import { status } from '../../api/status.ts';
import { stdout } from '../../terminal/screen.ts';
import { accounts } from '../../terminal/wording/accounts.ts';
import { pullRequest } from '../../terminal/wording/pull-request.ts';
import { nextSteps, summary } from '../../terminal/wording/summary.ts';
import { planFromHere } from '../plan-path.ts';

export async function statusCommand(flags: { run?: string; json?: boolean; format?: 'md' | 'html' }): Promise<void> {
  if (flags.format === 'html') return stdout.print([await (await import('../../server/report.ts')).htmlReport(flags)]);
  const run = await status({ run: flags.run });
  if (flags.json) stdout.json(run, 2);
  else if (flags.format === 'md') stdout.print(pullRequest(run));
  else stdout.print([...summary(run), ...accounts(run), ...nextSteps(run, await planFromHere(run.plan))]);
}
