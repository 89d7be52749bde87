import type { RunStatus } from '../model/status.ts';
import { currentStatus } from './landings.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

export async function status(options: RunSelector = {}): Promise<RunStatus> {
  const folder = await RunFolder.select(options);
  // Asked first: a run that ends in between then shows as ended, not as cut short.
  const { live } = folder;
  return currentStatus(folder, folder.read(), live);
}
