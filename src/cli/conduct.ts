import { run, type RunOptions, type RunSettings } from '../api/run.ts';
import { EXIT, GreenlitError } from '../model/errors.ts';
import type { RunFlags } from '../model/flags.ts';
import type { RunStatus } from '../model/status.ts';
import { terminalAsker, terminalOffer } from '../terminal/ask.ts';
import { stderr, stdout } from '../terminal/screen.ts';
import { story } from '../terminal/wording/story.ts';
import { STOPPING } from '../terminal/wording/summary.ts';
import { onInterruption } from './interruption.ts';

/** As the command line has them. */
export type Flags = Omit<RunFlags, 'budgetUsd'> & { budget?: number; retry?: string[]; json?: boolean };

export const conduct = (options: RunOptions, json = false): Promise<{ status?: RunStatus; exitCode: number }> =>
  // The demo has a repository of its own, and an answer there would be forgotten with it.
  conductWith(
    (hooks) =>
      run({
        ...options,
        ...hooks,
        offer: options.cwd === undefined ? hooks.offer : undefined,
        ask: hooks.ask ?? options.ask,
        onEvent(...news) {
          options.onEvent?.(...news);
          hooks.onEvent?.(...news);
        },
      }),
    json,
  );

/** Runs a plan in front of the user. There is no status when an interruption came before the run had one. */
export async function conductWith<Status extends Pick<RunStatus, 'state'>>(
  start: (hooks: RunSettings) => Promise<Status>,
  json = false,
): Promise<{ status?: Status; exitCode: number }> {
  const interruption = onInterruption();
  const { signal } = interruption;
  const sayStopping = (): void => stderr.print([STOPPING]);
  signal.addEventListener('abort', sayStopping);

  const live = stderr.isLive && !json ? new (await import('../terminal/live-board.ts')).LiveBoard(stderr) : undefined;

  try {
    const status = await start({
      signal,
      onStop: () => interruption.abort(),
      ask: terminalAsker(),
      offer: terminalOffer(signal),
      onEvent(event, record, folder) {
        live?.follow(event, record, folder);
        if (json) stdout.json(event);
        else if (event.type === 'ended') stderr.print(['']);
        else if (!live) stderr.print(story(event, record));
      },
    });
    const { state }: Pick<RunStatus, 'state'> = status;
    if (state === 'passed' || state === 'failed') return { status, exitCode: EXIT[state] };
    return { status, exitCode: signal.aborted ? EXIT.interrupted : EXIT.paused };
  } catch (error) {
    // Ctrl-C also reaches the git commands of the set-up, whose failure then says nothing.
    if (signal.aborted && error instanceof GreenlitError) return { exitCode: EXIT.interrupted };
    throw error;
  } finally {
    signal.removeEventListener('abort', sayStopping);
    live?.close();
  }
}
