import { applyStrays, findStrays, landingOf, type Strays } from './landings.ts';
import type { Session } from './session.ts';

/** Where a new journal stands. `base` is where the integration review's diff begins. */
export interface Footing {
  base: string;
  tip: string;
  notices: string[];
}

interface Situation {
  /** Where the journal has the run starting from. */
  base: string;
  head: string;
  branch: string | undefined;
  /** Whether the plan still has a task that landed. */
  wanted: boolean;
}

/** Takes in whatever the user did to the run's branch, and corrects the record's landings to match. */
export async function findFooting(session: Session, { base, head, branch, wanted }: Situation): Promise<Footing> {
  const { record, folder, store } = session;
  if (branch !== undefined) return settleOn(session, base, branch, await findStrays(session, [branch]));
  const { tip = base } = record;
  if (tip === base && ![...record.tasks.values()].some(landingOf)) return { base, tip, notices: [] };
  if (!wanted) return { base: head, tip: head, notices: [] };

  const strays = await findStrays(session, [head]);
  const merged = [...record.tasks.values()].some((unit) => {
    const change = strays.has(unit) ? strays.get(unit) : landingOf(unit);
    return change && change.base !== change.head;
  });
  if (!merged) {
    await store.publish(`refs/heads/${folder.branch}`, tip, null);
    const restart = `To start over instead, delete it and run: greenlit clean --run ${folder.name} --force`;
    return { base, tip, notices: [`${folder.branch} was deleted, and HEAD lacks its work, so it is back. ${restart}`] };
  }
  // Merging is no review: work that the integration review has not passed stays in its view.
  const reviewed = landingOf(record.integration) !== undefined;
  const footing = settleOn(session, base, head, strays);
  footing.notices.unshift(`${folder.branch} was merged and deleted, so the run goes on from HEAD.`);
  return reviewed ? { ...footing, base: head } : footing;
}

function settleOn({ record, folder }: Session, base: string, tip: string, strays: Strays): Footing {
  // After a rebase, the commits that the branch was moved onto are not the run's to review.
  const first = [...strays].find(([unit]) => landingOf(unit)!.base === base && landingOf(unit)!.head !== base)?.[1];
  const notices = [...strays]
    .filter(([unit, change]) => !change && unit !== record.integration)
    .map(([{ id }]) => `The commit of task ${id} is no longer on ${folder.branch}, so it counts as not landed.`);
  applyStrays(strays);
  return { base: first?.base ?? base, tip, notices };
}
