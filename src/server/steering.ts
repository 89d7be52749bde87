import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { answer } from '../api/answer.ts';
import type { RunFolder } from '../api/run-folder.ts';
import { stop } from '../api/stop.ts';
import type { Action } from '../model/dashboard.ts';
import { isReview } from '../model/describe-run.ts';
import { type ErrorCode, EXIT, GreenlitError } from '../model/errors.ts';
import type { RunRecord } from '../model/fold.ts';
import { unitId } from '../model/phrases.ts';

/** Does what the page asks. A run that it starts is the command that the user would have typed, and ends with it. */
export class Steering {
  readonly #running = new Map<ChildProcess, Promise<unknown>>();
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;
  #exitCode: number | undefined;

  /** One at a time, so that two clicks cannot both stop and start a run. */
  act(run: RunFolder, action: Action): Promise<void> {
    const done = this.#queue.then(() => this.#perform(run, action));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Resolves once no run that the page started is left, with the exit code of the last. */
  async idle(): Promise<number | undefined> {
    for (let awaited; awaited !== this.#queue;) {
      await (awaited = this.#queue);
      await Promise.all(this.#running.values());
    }
    return this.#exitCode;
  }

  close(): Promise<number | undefined> {
    this.#closed = true;
    for (const child of this.#running.keys()) child.kill('SIGINT');
    return this.idle();
  }

  async #perform(run: RunFolder, action: Action): Promise<void> {
    const selector = { cwd: run.repository.root, run: run.name };
    if (action.type === 'stop') return void (await stop(selector));
    if (action.type === 'answer') await answer({ ...selector, task: action.task, text: action.text });
    const record = run.read();
    // A review has no work to carry on with, and prints no events.
    if (isReview(record.heading))
      throw new GreenlitError('usage', 'The page does not start a review.', { hint: 'Run `greenlit review` again.' });
    const args = commandFor(record, action);
    if (action.type === 'retry' || action.type === 'skip') await stop(selector);
    if (!run.live && !this.#closed) await this.#start(args, selector.cwd);
  }

  /** Resolves when the run has started, and throws the fault that kept it from starting. */
  #start(args: string[], cwd: string): Promise<void> {
    const child = spawn(process.execPath, [process.argv[1]!, ...args], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
    return new Promise((resolve, reject) => {
      createInterface({ input: child.stdout }).on('line', (line) => {
        const event = JSON.parse(line) as { type: string; code: ErrorCode; message: string; hint: string };
        if (event.type === 'started') resolve();
        if (event.type === 'error') reject(new GreenlitError(event.code, event.message, { hint: event.hint }));
      });
      const ended = once(child, 'close').then(([code]: (number | null)[]) => {
        this.#exitCode = code ?? EXIT.interrupted;
        reject(new GreenlitError('internal', 'The run ended before it had started.', { hint: 'See the terminal.' }));
      }, reject);
      this.#running.set(
        child,
        ended.finally(() => this.#running.delete(child)),
      );
    });
  }
}

/** The run's last command, with the action's task retried or left out. */
function commandFor(record: RunRecord, action: Action): string[] {
  const flags = [...record.flags];
  const at = flags.indexOf('--skip');
  const skipped = new Set(at < 0 ? [] : flags.splice(at, 2)[1]!.split(','));
  if (action.type === 'retry' || action.type === 'skip') {
    if (!record.unit(action.task))
      throw new GreenlitError('unknown-task', `The run has no task ${action.task}.`, { hint: 'Load the page again.' });
    if (action.type === 'skip' && record.heading.invocation)
      throw new GreenlitError('usage', "Only a plan's task can be skipped.", { hint: 'Stop the run, or retry it.' });
    if (action.type === 'skip') skipped.add(action.task);
    else {
      skipped.delete(action.task);
      flags.push(`--retry=${unitId(action.task)}`);
    }
  }
  if (skipped.size > 0) flags.push(`--skip=${[...skipped].join(',')}`);
  const [command, ...operands] = record.heading.invocation ?? ['run', record.heading.plan];
  return [command!, ...flags, '--json', '--', ...operands];
}
