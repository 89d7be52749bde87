import { INTEGRATION } from '../model/plan.ts';
import type { RunContext } from './context.ts';
import { Scope } from './scope.ts';

/** With more, the queue's order is too unsure to be worth the suite runs. */
const MOST_TASKS = 3;

/**
 * Once nothing is left to write, the cores stand idle through the last reviews. So the trees that the merge queue is
 * likely to test are tested then, and it finds their results ready. It still decides everything itself.
 */
export async function rehearse({ board, steps }: RunContext): Promise<void> {
  const onto = board.tip;
  const pending = board.greens();
  if (pending.length > MOST_TASKS) return;
  const firsts = pending.length > 1 ? pending.filter(({ task }) => board.needsLanded(task)).map((one) => [one]) : [];
  const scope = new Scope(steps);
  void scope.start('rehearse', `${INTEGRATION}/rehearse`, { onto, candidates: [...firsts, pending] });
  await board.until(INTEGRATION, () => board.allSettled || !board.allWritten);
  scope.close();
}
