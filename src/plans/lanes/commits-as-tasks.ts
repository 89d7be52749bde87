import type { Plan, Task } from '../../model/plan.ts';
import type { Change } from '../../model/work.ts';
import { titleFrom } from '../dialects/reading.ts';

/** Commits that no plan describes. Their messages are all that says what they are for. */
export function taskFromMessages(id: string, change: Change, messages: string[]): Task {
  const message = messages.join('\n\n').trim() || `Take in ${change.head.slice(0, 8)}`;
  return {
    id,
    title: titleFrom(message.split('\n')[0]!),
    text: `No plan describes this change. Its commit messages are its statement of purpose:\n\n${message}`,
    done: false,
    files: [],
    needs: [],
    verifiesOnly: false,
    manualSteps: [],
    commands: [],
    inHand: { change, message, tasks: [] },
  };
}

export const planOfCommits = (plan: Pick<Plan, 'title' | 'tasks' | 'invocation'> & Partial<Plan>): Plan => ({
  dialect: 'commits',
  preamble: '',
  notes: [],
  commands: [],
  manualSteps: [],
  declaresOrder: true,
  ...plan,
});
