import type { Journal } from '../drivers/embedded/journal.ts';
import type { RunEvent } from '../model/events.ts';
import { answerChannel } from '../model/steps.ts';

/** Resolves to undefined to leave the task waiting. The signal aborts once the answer is not wanted. */
export type Ask = (question: { task: string; text: string; signal: AbortSignal }) => Promise<string | undefined>;

/** How long a run with nothing else to do waits for someone who may have walked away. */
const PATIENCE_MS = 30 * 60_000;

/** Puts a live run's questions to the person who started it. */
export class Questions {
  readonly #ask: Ask | undefined;
  readonly #journal: Journal;
  readonly #open = new Map<string, { controller: AbortController; since: number }>();

  constructor(ask: Ask | undefined, journal: Journal) {
    this.#ask = ask;
    this.#journal = journal;
  }

  get worthWaitingFor(): boolean {
    return [...this.#open.values()].some(({ since }) => Date.now() - since < PATIENCE_MS);
  }

  follow(event: RunEvent): void {
    if (event.type === 'asked') this.put(event.task, event.question);
    if (event.type === 'answered' || event.type === 'settled') this.#withdraw(event.task);
  }

  put(task: string, text: string): void {
    const channel = answerChannel(task);
    if (!this.#ask || this.#open.has(task) || this.#journal.inbox().some((sent) => sent.channel === channel)) return;
    const controller = new AbortController();
    this.#open.set(task, { controller, since: Date.now() });
    void this.#ask({ task, text, signal: controller.signal })
      .catch(() => undefined)
      .then((answer) => {
        if (controller.signal.aborted) return;
        if (answer?.trim()) this.#journal.send(channel, answer.trim());
        this.#open.delete(task);
      });
  }

  close(): void {
    for (const task of this.#open.keys()) this.#withdraw(task);
  }

  #withdraw(task: string): void {
    this.#open.get(task)?.controller.abort();
    this.#open.delete(task);
  }
}
