import type { Steps } from '../../model/steps.ts';
import { Execution } from './execution.ts';
import type { Journal } from './journal.ts';

/**
 * Brings a workflow to where the journal ends, handing it completions one at a time in their recorded order.
 * Returns undefined when it decides differently, as a newer release's workflow may.
 */
export async function replay<Result>(
  workflow: (steps: Steps) => Promise<Result>,
  journal: Journal,
): Promise<Execution<Result> | undefined> {
  const execution = new Execution<Result>();
  await execution.begin(workflow);
  for (const entry of journal.history()) {
    if (entry.kind === 'decision') {
      if (execution.decisions.shift() !== entry.body) return undefined;
    } else {
      if (execution.decisions.length > 0 || !execution.requests.has(entry.key)) return undefined;
      await execution.deliver(entry.key, entry.body);
    }
  }
  return execution;
}
