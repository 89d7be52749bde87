import type { StepCall, StepImplementations } from '../../model/steps.ts';
import type { Execution, Request } from './execution.ts';
import type { Entry, Journal, Message } from './journal.ts';

const INBOX_POLL_MS = 200;

export interface DriveOptions {
  journal: Journal;
  steps: StepImplementations;
  signal: AbortSignal;
  /** Called after each write to the journal. */
  onProgress(): void;
  /** Whether a person is being asked something right now, so that an idle run should not pause yet. */
  awaitsPerson(): boolean;
}

export type Stop<Result> =
  | { result: Result }
  | { interrupted: true }
  /** Nothing more can run. `faults` are what the steps that could not finish threw. */
  | { faults: unknown[] };

interface Attempt {
  controller: AbortController;
  ended: Promise<void>;
}

const takeDecisions = (execution: Execution<unknown>): Entry[] =>
  execution.decisions.splice(0).map((body) => ({ kind: 'decision', body }));

/** Hands the workflow a completion, and returns what the journal must get for it. */
export async function complete(execution: Execution<unknown>, key: string, body: string): Promise<Entry[]> {
  await execution.deliver(key, body);
  return [{ kind: 'completion', key, body }, ...takeDecisions(execution)];
}

/** Runs a replayed workflow's steps for real, until it ends or can go no further. No step outlives the call. */
export async function drive<Result>(execution: Execution<Result>, options: DriveOptions): Promise<Stop<Result>> {
  const { journal, steps, signal } = options;
  const launched = new WeakSet<Request>();
  const running = new Map<Request, Attempt>();
  const finished: { request: Request; json: string }[] = [];
  const faults = new Map<Request, unknown>();
  const awaited = (request: Request): boolean => execution.requests.get(request.key) === request;
  let wake = (): void => {};

  // Nothing that follows from a completion starts before the completion is on disk.
  function record(entries: Entry[], consumed?: Message): void {
    journal.append(entries, consumed);
    options.onProgress();
  }

  function launch(request: Request, { name, input }: NonNullable<Request['step']>): void {
    const controller = new AbortController();
    const perform = steps[name] as (input: unknown, call: StepCall) => Promise<unknown>;
    // A cancelled step with the same key may still be winding down in the same workspace.
    const before = [...running].findLast(([other]) => other.key === request.key)?.[1].ended;
    const ended = Promise.resolve(before)
      .then(() => controller.signal.throwIfAborted())
      .then(() => perform(input, { key: request.key, signal: controller.signal }))
      .then(
        (result) => void finished.push({ request, json: JSON.stringify(result) }),
        (error: unknown) => void faults.set(request, error),
      )
      .finally(() => {
        running.delete(request);
        wake();
      });
    launched.add(request);
    running.set(request, { controller, ended });
  }

  function reconcile(): void {
    for (const [request, { controller }] of running) if (!awaited(request)) controller.abort();
    for (const request of execution.requests.values()) {
      if (request.step && !launched.has(request)) launch(request, request.step);
    }
  }

  const poll = setInterval(() => wake(), INBOX_POLL_MS);
  const interrupt = (): void => wake();
  signal.addEventListener('abort', interrupt);
  try {
    record(takeDecisions(execution));
    while (!execution.outcome && !signal.aborted) {
      const message = journal.inbox().find(({ channel }) => execution.requests.has(channel));
      if (message) {
        record(await complete(execution, message.channel, JSON.stringify(message.body)), message);
        continue;
      }
      reconcile();
      const next = finished.shift();
      if (next) {
        if (awaited(next.request)) record(await complete(execution, next.request.key, next.json));
      } else if (running.size > 0 || options.awaitsPerson()) {
        await new Promise<void>((resolve) => (wake = resolve));
      } else {
        return { faults: [...faults].filter(([request]) => awaited(request)).map(([, error]) => error) };
      }
    }
    return execution.outcome ?? { interrupted: true };
  } finally {
    clearInterval(poll);
    signal.removeEventListener('abort', interrupt);
    for (const { controller } of running.values()) controller.abort();
    await Promise.all([...running.values()].map(({ ended }) => ended));
  }
}
