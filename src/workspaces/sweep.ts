import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Leases, shortDigest } from './leases.ts';
import { remove } from './remove.ts';

export interface Claimant {
  name: string;
  live: boolean;
}

/**
 * Removes every workspace but a live run's, and those in which a stopped run's writers left off.
 * `runs` is asked afresh for each, since a run may start meanwhile.
 */
export async function sweepWorkspaces(
  leases: Leases,
  runs: () => Claimant[],
): Promise<{ removed: number; kept: number }> {
  const tally = { removed: 0, kept: 0 };
  for (const name of readdirSync(leases.folder).filter((entry) => /^\w+-\d+$/.test(entry))) {
    const holder = leases.claim(name, 'clean') ? undefined : leases.holderOf(name);
    const run = holder && runs().find((each) => holder.startsWith(shortDigest(each.name)));
    if (run && (run.live || name.startsWith('writer-'))) {
      tally.kept += 1;
      continue;
    }
    await remove(join(leases.folder, name));
    leases.free(name);
    tally.removed += 1;
  }
  if (!runs().some(({ live }) => live)) await remove(join(leases.folder, 'templates'));
  return tally;
}
