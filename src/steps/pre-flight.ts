import { unmetConditions } from '../gates/pre-flight.ts';
import type { StepInput, StepResult } from '../model/steps.ts';
import type { StepContext } from './context.ts';

/** The engine's own checks. That the predecessors have landed or are green is what let the task get here. */
export async function preFlight(
  context: StepContext,
  { task, commit }: StepInput<'preFlight'>,
): Promise<StepResult<'preFlight'>> {
  const unmet = await unmetConditions(context.tasks.get(task)!, {
    paths: async () => (await context.store.files(commit)).paths,
    isSet: (name) => context.variables.has(name),
  });
  const name = 'pre-flight';
  return {
    gate: unmet.length > 0 ? { name, result: 'fail', detail: unmet.join('\n') } : { name, result: 'pass' },
    facts: [
      'Its predecessors have landed or are green, the files that it modifies exist, and the variables that it names are set.',
    ],
    database: false,
    binding: false,
  };
}
