import type { Merged } from '../../model/steps.ts';
import type { Change, Problem } from '../../model/work.ts';
import type { Unit } from '../unit.ts';

export type Verdict =
  /**
   * None means a pass. `merged` is set when they come from the work colliding with what has landed, and `unseen` when
   * the judge lets it by without having looked.
   */
  | { problems: Problem[]; merged?: Change; unseen?: true }
  /** It needs the user's word before it can judge. */
  | { aborted: string }
  | { failed: string };

export interface Judge {
  /** What its looks are saved under. */
  name: string;
  judge(unit: Unit): Promise<Verdict>;
}

/** For judges that touch the world outside git, and so must see only work that can really land. */
export async function ontoLandedWork(unit: Unit): Promise<Merged & { onto: string }> {
  await unit.predecessorsLanded();
  const onto = unit.run.board.tip;
  return {
    onto,
    ...(await unit.steps.start('combine', unit.key(`onto/${onto}`), { onto, changes: [unit.work.change] })),
  };
}
