import { GreenlitError } from '../model/errors.ts';
import { RunRecord } from '../model/fold.ts';
import { INTEGRATION } from '../model/plan.ts';
import { answerChannel } from '../model/steps.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

export interface AnswerOptions extends RunSelector {
  /** A task's id, or `integration`. */
  task: string;
  text: string;
}

/** A live run takes the answer at once. A paused one takes it when it is run again. */
export async function answer({
  task,
  text,
  ...selector
}: AnswerOptions): Promise<{ live: boolean; plan: string; invocation?: string[]; flags: string[] }> {
  if (text.trim() === '') throw new GreenlitError('usage', 'The answer is empty.', { hint: 'Give it after the id.' });
  const folder = await RunFolder.select(selector);
  const journal = folder.openJournal();
  try {
    const record = new RunRecord(journal.events());
    const unit = record.unit(task) ?? (task === 'integration' ? record.integration : undefined);
    if (unit?.question === undefined) {
      const waiting = [...record.tasks.values(), record.integration].filter(({ question }) => question !== undefined);
      const ids = waiting.map(({ id }) => (id === INTEGRATION ? 'integration' : id));
      const hint = ids.length > 0 ? `Waiting for an answer: ${ids.join(', ')}` : 'No task is waiting for an answer.';
      if (unit) throw new GreenlitError('no-question', `Task ${task} has no open question.`, { hint });
      throw new GreenlitError('unknown-task', `The run "${folder.name}" has no task ${task}.`, { hint });
    }
    journal.send(answerChannel(unit.id), text.trim());
    const { plan, invocation } = record.heading;
    return { live: folder.live, plan, invocation, flags: record.flags };
  } finally {
    journal.close();
  }
}
