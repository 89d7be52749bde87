import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Family } from './family.ts';

/** Where a run's supervisor records what it starts. */
export const processesFolder = (runFolder: string): string => join(runFolder, 'processes');

/** Ends what a run's dead engines left running, and returns how many processes that was. A live engine's are spared. */
export async function endOrphans(runFolder: string): Promise<number> {
  const folder = processesFolder(runFolder);
  const counts = (existsSync(folder) ? readdirSync(folder) : []).map(async (name) => {
    const family = await Family.orphaned(join(folder, name));
    const count = (await family?.end()) ?? 0;
    family?.forget();
    return count;
  });
  return (await Promise.all(counts)).reduce((sum, count) => sum + count, 0);
}
