import { stderr, stdout } from '../../terminal/screen.ts';
import { demoClosing, demoOpening } from '../../terminal/wording/demo.ts';
import { summary } from '../../terminal/wording/summary.ts';
import { conduct } from '../conduct.ts';
import { createDemoRepository } from '../demo-repository.ts';
import { withDashboard } from '../with-dashboard.ts';

export async function demoCommand({ agent, ui }: { agent?: string; ui?: boolean }): Promise<number> {
  const { root, cacheFolder } = await createDemoRepository(agent === undefined);
  stderr.print(demoOpening(agent));
  return withDashboard({ ui, cwd: root }, async (hooks) => {
    const { status, exitCode } = await conduct({ ...hooks, plan: 'plan.md', cwd: root, agent, cacheFolder });
    if (status) stdout.print([...summary(status), ...demoClosing(status, root, agent)]);
    return exitCode;
  });
}
