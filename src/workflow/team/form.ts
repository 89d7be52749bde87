import { isFinished } from '../../model/run-input.ts';
import type { RunContext } from '../context.ts';
import { Team } from './team.ts';

const WORTH_A_TEAM = 3;

/** Freezes the contract. The order must be settled too, since it decides who is in a group. */
export async function formTeam({ steps, input, board, planning }: RunContext): Promise<Team> {
  const tasks = input.tasks.filter(({ settled }) => !isFinished(settled)).map(({ id }) => id);
  const frozen = steps.start('contract', 'contract', { tasks });
  await planning.consulted();

  // Tasks that head chains of the same length cannot need each other.
  const abreast = new Map<number, number>();
  for (const { id, settled } of input.tasks) {
    if (!isFinished(settled) || settled?.state === 'landed')
      abreast.set(board.chain(id), (abreast.get(board.chain(id)) ?? 0) + 1);
  }
  if ([...abreast.values()].every((count) => count < WORTH_A_TEAM)) {
    const message = 'This plan has fewer than three independent tasks, so the default profile fits it better.';
    steps.emit({ type: 'notice', message });
  }
  return new Team(board, input, (await frozen).touchpoints);
}
