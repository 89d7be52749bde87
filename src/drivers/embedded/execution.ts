import { setImmediate as drainMicrotasks } from 'node:timers/promises';
import type { RunEvent } from '../../model/events.ts';
import type { StepInput, StepName, StepResult, Steps } from '../../model/steps.ts';

export interface Request {
  key: string;
  /** Absent for a wait on a person. */
  step?: { name: StepName; input: unknown };
  resolve(result: never): void;
}

/** A workflow in memory. It moves only when a completion is delivered, and then as far as it can. */
export class Execution<Result> implements Steps {
  /** What the workflow awaits, by key. */
  readonly requests = new Map<string, Request>();
  /** Events not yet taken, as JSON. */
  readonly decisions: string[] = [];
  outcome: { result: Result } | undefined;
  #crash: { error: unknown } | undefined;

  async begin(workflow: (steps: Steps) => Promise<Result>): Promise<void> {
    workflow(this).then(
      (result) => (this.outcome = { result }),
      (error: unknown) => (this.#crash = { error }),
    );
    await this.#settle();
  }

  /** The result is JSON even the first time, so that the workflow sees exactly what a replay will. */
  async deliver(key: string, json: string): Promise<void> {
    const request = this.requests.get(key)!;
    this.requests.delete(key);
    request.resolve(JSON.parse(json) as never);
    await this.#settle();
  }

  start<Name extends StepName>(name: Name, key: string, input: StepInput<Name>): Promise<StepResult<Name>> {
    return this.#request(key, { name, input });
  }

  receive(channel: string): Promise<string> {
    return this.#request(channel);
  }

  cancel(key: string): void {
    this.requests.delete(key);
  }

  emit(event: RunEvent): void {
    this.decisions.push(JSON.stringify(event));
  }

  #request<T>(key: string, step?: Request['step']): Promise<T> {
    if (this.requests.has(key)) throw new Error(`Two unfinished steps share the key ${key}`);
    return new Promise((resolve) => this.requests.set(key, { key, step, resolve }));
  }

  async #settle(): Promise<void> {
    await drainMicrotasks();
    if (this.#crash) throw this.#crash.error;
  }
}
