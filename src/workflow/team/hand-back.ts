import { INTEGRATION } from '../../model/plan.ts';
import type { LandedCoder, WriteInput } from '../../model/steps.ts';
import type { Problem } from '../../model/work.ts';
import type { Unit } from '../unit.ts';

/** One coder's turn within the integration fix. */
export interface HandBack {
  /** In place of the unit's own, so that the turn goes on in that coder's conversation and workspace. */
  turn: Pick<WriteInput, 'task' | 'work'>;
  coder: LandedCoder;
  /** One of the coder's files, which stands for it however tasks are renumbered. */
  file: string;
  /** Left for other coders. */
  rest: Problem[];
}

/** Finds the first coder that owns a problem's file. Problems that nobody owns are left to the fixer, who goes last. */
export async function handBack(unit: Unit): Promise<HandBack | undefined> {
  const { team, board, input } = unit.run;
  if (!team || unit.id !== INTEGRATION) return undefined;
  const { work } = unit;
  const coders = input.tasks.flatMap(({ id }) => {
    const settled = board.settlementOf(id);
    return settled?.state === 'landed' && team.authors.has(id) ? [{ id, change: settled.change }] : [];
  });
  // A failed gate names no file, so it goes to whoever wrote last.
  const files = work.problems.map(({ file }) => file ?? work.lastMended ?? '');
  const owners = await unit.steps.start('owners', unit.key('owners'), { files, coders });
  const first = owners.findIndex((owner) => owner !== null);
  const coder = coders.find(({ id }) => id === owners[first]);
  if (!coder) return undefined;
  const problems = work.problems.filter((_, at) => owners[at] === coder.id);
  return {
    turn: { task: coder.id, work: { ...work, ...team.authors.get(coder.id), problems } },
    coder,
    file: files[first]!,
    rest: work.problems.filter((problem) => !problems.includes(problem)),
  };
}

/** Why the coder's turn must be thrown away, if it left its files. */
export async function trespass(unit: Unit, { coder, file }: HandBack, head: string): Promise<Problem | undefined> {
  const turn = { base: unit.work.change.head, head };
  const strays = await unit.steps.start('trespass', unit.key('trespass'), { coder, turn });
  if (strays.length === 0) return undefined;
  const text = `Your last turn was undone, because it changed files outside your brief: ${strays.join(', ')}.`;
  return { from: 'contract', text, file };
}
