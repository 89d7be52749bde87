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
  const journal = folder.openJournal();
  try {
    for (let seen = 0; !signal?.aborted; await sleep(POLL_MS)) {
      const more = follow && folder.live;
      const batch = journal.events(seen);
      yield* batch;
      seen = batch.at(-1)?.seq ?? seen;
      if (!more) return;
    }
  } finally {
    journal.close();
  }
}
