import { setTimeout as sleep } from 'node:timers/promises';
import type { Recorded } from '../model/events.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

const POLL_MS = 200;

export interface WatchOptions extends RunSelector {
  /** Go on with new events for as long as the run is live. */
  follow?: boolean;
  signal?: AbortSignal;
}

/** A run's events from its start. The logs that they name are relative to `folder`. */
export async function watch(options: WatchOptions = {}): Promise<{ folder: string; events: AsyncIterable<Recorded> }> {
  const folder = await RunFolder.select(options);
  return { folder: folder.path, events: events(folder, options) };
}

async function* events(folder: RunFolder, { follow, signal }: WatchOptions): AsyncIterable<Recorded> {
  for await (const update of updates(folder, 0, signal)) {
    yield* JSON.parse(update.json) as Recorded[];
    if (!follow || !update.live) return;
  }
}

/** The events after `seen` as JSON, then whatever each look at the journal finds. It goes on when the run ends, which may start again. */
export async function* updates(
  folder: RunFolder,
  seen: number,
  signal?: AbortSignal,
): AsyncIterable<{ json: string; seen: number; live: boolean }> {
  const journal = folder.openJournal();
  try {
    for (; !signal?.aborted; await sleep(POLL_MS)) {
      // Asked first: a run that ends in between then shows as ended, not as cut short.
      const { live } = folder;
      const batch = journal.eventsAsJson(seen);
      yield { ...batch, live };
      seen = batch.seen;
    }
  } finally {
    journal.close();
  }
}
