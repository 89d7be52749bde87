import { once } from 'node:events';
import { RunFolder } from '../../api/run-folder.ts';
import { serveDashboard } from '../../server/index.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { DASHBOARD_OPEN, dashboardAt } from '../../terminal/wording/dashboard.ts';
import { onInterruption } from '../interruption.ts';

export async function uiCommand({ run, port }: { run?: string; port?: number }): Promise<void> {
  const { name } = await RunFolder.select({ run });
  const dashboard = await serveDashboard(process.cwd(), port);
  const interrupted = once(onInterruption().signal, 'abort');
  stdout.print([dashboardAt(dashboard.address(name))]);
  stderr.print([DASHBOARD_OPEN]);
  await interrupted;
  await dashboard.close();
}
