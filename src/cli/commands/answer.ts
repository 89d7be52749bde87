import { answer } from '../../api/answer.ts';
import { stdout } from '../../terminal/screen.ts';
import { answerTaken } from '../../terminal/wording/summary.ts';
import { planFromHere } from '../plan-path.ts';

export async function answerCommand(task: string, words: string[], flags: { run?: string }): Promise<void> {
  const { live, plan, invocation, flags: again } = await answer({ run: flags.run, task, text: words.join(' ') });
  stdout.print(answerTaken(live, [...(invocation ?? ['run', await planFromHere(plan)]), ...again]));
}
