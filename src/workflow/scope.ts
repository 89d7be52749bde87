import type { RunEvent } from '../model/events.ts';
import type { StepInput, StepName, StepResult, Steps } from '../model/steps.ts';

export const never = <T>(): Promise<T> => new Promise(() => {});

/** Steps that can be given up together. Code that awaits a closed scope simply never goes on. */
export class Scope implements Steps {
  readonly #steps: Steps;
  readonly #unfinished = new Set<string>();
  #closed = false;

  constructor(steps: Steps) {
    this.#steps = steps;
  }

  start<Name extends StepName>(name: Name, key: string, input: StepInput<Name>): Promise<StepResult<Name>> {
    return this.#track(key, () => this.#steps.start(name, key, input));
  }

  receive(channel: string): Promise<string> {
    return this.#track(channel, () => this.#steps.receive(channel));
  }

  cancel(key: string): void {
    if (this.#unfinished.delete(key)) this.#steps.cancel(key);
  }

  emit(event: RunEvent): void {
    if (!this.#closed) this.#steps.emit(event);
  }

  get closed(): boolean {
    return this.#closed;
  }

  close(): void {
    this.#closed = true;
    for (const key of this.#unfinished) this.cancel(key);
  }

  async #track<T>(key: string, begin: () => Promise<T>): Promise<T> {
    if (this.#closed) return never();
    this.#unfinished.add(key);
    const result = await begin();
    this.#unfinished.delete(key);
    return result;
  }
}
