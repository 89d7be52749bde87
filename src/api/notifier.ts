import { execFile } from 'node:child_process';
import type { RunEvent } from '../model/events.ts';
import type { RunRecord } from '../model/fold.ts';
import { INTEGRATION } from '../model/plan.ts';

const TIMEOUT_MS = 30_000;
const MAX_MESSAGE_CHARS = 2000;

/** Runs the user's `notify` command when a run ends or needs a person. Text reaches it only in variables. */
export class Notifier {
  readonly #command: string | undefined;
  readonly #cwd: string;
  readonly #complain: (message: string) => void;
  readonly #running: Promise<void>[] = [];

  constructor(command: string | undefined, cwd: string, complain: (message: string) => void) {
    this.#command = command;
    this.#cwd = cwd;
    this.#complain = complain;
  }

  follow(event: RunEvent, { heading, tasks }: RunRecord): void {
    if (event.type === 'asked') {
      const task = event.task === INTEGRATION ? 'integration' : event.task;
      this.#send({ GREENLIT_RUN: heading.name, GREENLIT_EVENT: 'question', GREENLIT_TASK: task }, event.question);
    }
    if (event.type === 'ended') {
      const landed = [...tasks.values()].filter(({ settled }) => settled?.state === 'landed').length;
      const message = `${heading.title}: ${event.state}, ${landed} of ${tasks.size} landed. ${event.reason ?? ''}`;
      this.#send({ GREENLIT_RUN: heading.name, GREENLIT_EVENT: event.state, GREENLIT_TASK: '' }, message);
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.#running);
  }

  #send(variables: Record<string, string>, message: string): void {
    const command = this.#command;
    if (command === undefined) return;
    const text = message
      .replace(/[^\P{Cc}\n]/gu, '')
      .trim()
      .slice(0, MAX_MESSAGE_CHARS);
    const options = {
      cwd: this.#cwd,
      env: { ...process.env, ...variables, GREENLIT_MESSAGE: text },
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL' as const,
    };
    this.#running.push(
      new Promise((done) => {
        execFile('/bin/sh', ['-c', command], options, (error, _, stderr) => {
          if (error)
            this.#complain(
              `The notify command ${error.killed ? 'timed out' : `exited ${error.code}`}. ${stderr.slice(-300)}`.trim(),
            );
          done();
        }).stdin?.end();
      }),
    );
  }
}
