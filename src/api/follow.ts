import type { Journal } from '../drivers/embedded/journal.ts';
import type { Recorded } from '../model/events.ts';
import { RunRecord } from '../model/fold.ts';

/** The fold of the journal's events after `after`. `catchUp` adds those written since, and tells the listener of each. */
export function follow(
  journal: Journal,
  after: number,
  onEvent: ((event: Recorded, record: RunRecord) => void) | undefined,
): { record: RunRecord; catchUp(): void } {
  const past = journal.events(after);
  const record = new RunRecord(past);
  let seen = past.at(-1)?.seq ?? after;
  const catchUp = (): void => {
    for (const event of journal.events(seen)) {
      seen = event.seq;
      record.apply(event);
      onEvent?.(event, record);
    }
  };
  return { record, catchUp };
}
