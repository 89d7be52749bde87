import { answer } from '../../api/answer.ts';
import { GreenlitError } from '../../model/errors.ts';
import { stdout } from '../../terminal/screen.ts';
import { answerTaken } from '../../terminal/wording/summary.ts';

export async function answerCommand(task: string, words: string[], flags: { run?: string }): Promise<void> {
  const text = words.join(' ').trim();
  if (!text) throw new GreenlitError('usage', 'The answer is empty.', { hint: 'Put your answer after the task id.' });
  stdout.print(answerTaken(await answer({ run: flags.run, task, text })));
}
