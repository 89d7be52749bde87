import { run, type RunOptions } from '../api/run.ts';
import { EXIT, GreenlitError } from '../model/errors.ts';
import type { RunStatus } from '../model/status.ts';
import { terminalAsker, terminalOffer } from '../terminal/ask.ts';
import { stderr, stdout } from '../terminal/screen.ts';
import { story } from '../terminal/wording/story.ts';
import { STOPPING } from '../terminal/wording/summary.ts';
import { onInterruption } from './interruption.ts';

/** Runs a plan in front of the user. There is no status when an interruption came before the run had one. */
export async function conduct(options: RunOptions, json = false): Promise<{ status?: RunStatus; exitCode: number }> {
  const interruption = onInterruption();
  const { signal } = interruption;
  signal.addEventListener('abort', () => stderr.print([STOPPING]));

  try {
    const status = await run({
      ...options,
      signal,
      onStop: () => interruption.abort(),
      ask: terminalAsker(),
      // The demo has a repository of its own, and an answer there would be forgotten with it.
      offer: options.cwd === undefined ? terminalOffer(signal) : undefined,
      onEvent(event, record) {
        if (json) stdout.json(event);
        else if (event.type === 'ended') stderr.print(['']);
        else stderr.print(story(event, record));
      },
    });
    if (status.state === 'passed' || status.state === 'failed') return { status, exitCode: EXIT[status.state] };
    return { status, exitCode: signal.aborted ? EXIT.interrupted : EXIT.paused };
  } catch (error) {
    // Ctrl-C also reaches the git commands of the set-up, whose failure then says nothing.
    if (signal.aborted && error instanceof GreenlitError) return { exitCode: EXIT.interrupted };
    throw error;
  }
}
