import { RunRecord } from '../model/fold.ts';
import type { RunStatus } from '../model/status.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

export async function status(options: RunSelector = {}): Promise<RunStatus> {
  const folder = await RunFolder.select(options);
  // Asked first: a run that ends in between then shows as ended, not as cut short.
  const { live } = folder;
  const journal = folder.openJournal();
  try {
    return folder.describe(new RunRecord(journal.events()), live);
  } finally {
    journal.close();
  }
}
