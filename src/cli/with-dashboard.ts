import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunOptions } from '../api/run.ts';
import { stderr } from '../terminal/screen.ts';
import { DASHBOARD_OPEN, dashboardAt } from '../terminal/wording/dashboard.ts';
import { onInterruption } from './interruption.ts';

/** Long enough for an open page to hear how the run ended. */
const LAST_WORD_MS = 500;

/** Serves the dashboard around a command that runs a plan, when `ui` asks for it. Gives the latest run's exit code. */
export async function withDashboard(
  { ui, cwd = process.cwd() }: { ui?: boolean; cwd?: string },
  command: (hooks: Pick<RunOptions, 'ask' | 'onEvent'>) => Promise<number>,
): Promise<number> {
  if (!ui) return command({});
  const dashboard = await (await import('../server/index.ts')).serveDashboard(cwd);
  const { signal } = onInterruption();
  const interrupted = once(signal, 'abort');
  let address = '';
  const exitCode = await command({
    // The page answers through the journal. Asking only makes the run wait for that.
    ask: (question) => once(question.signal, 'abort').then(() => undefined),
    onEvent(event, { heading }) {
      if (event.type === 'started') stderr.print([dashboardAt((address = dashboard.address(heading.name)))]);
    },
  });
  if (process.stdin.isTTY && process.stderr.isTTY && !signal.aborted) {
    stderr.print(['', dashboardAt(address), DASHBOARD_OPEN]);
    await interrupted;
  }
  await Promise.race([interrupted, dashboard.idle().then(() => sleep(LAST_WORD_MS))]);
  return (await dashboard.close()) ?? exitCode;
}
