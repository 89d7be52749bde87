import type { StepCall, StepInput, StepResult } from '../../model/steps.ts';
import { freeze } from '../../roles/frozen-spec.ts';
import { SPEC_REPORT, specFreezerPrompt, type SpecReport } from '../../roles/spec-freezer.ts';
import { heading } from '../../roles/prompt.ts';
import type { StepContext } from '../context.ts';
import { handOff } from '../hand-off.ts';
import { sit, type Sitting } from '../sitting.ts';
import { withoutNumber } from './match-criteria.ts';

export async function freezeSpec(
  context: StepContext,
  { task: id, commit, answers }: StepInput<'freezeSpec'>,
  call: StepCall,
): Promise<StepResult<'freezeSpec'>> {
  const task = context.tasks.get(id)!;
  const paths = task.files.map(({ path }) => path);
  const workspace = await context.pool.lease('reviewer', call.key);
  const sitting: Sitting<SpecReport> = {
    key: call.key,
    title: heading('spec-freezer', 'spec', task),
    turn: { task: task.id, role: 'spec-freezer', schema: SPEC_REPORT.schema, signal: call.signal },
    workspace,
    commit,
    prompt: async () => specFreezerPrompt(context.background, task, answers, await handOff(context, { commit, paths })),
    async read(raw) {
      const reading = SPEC_REPORT.read(raw);
      const empty = 'report' in reading && reading.report.criteria.length === 0;
      return empty ? { faults: ['It has no criteria. Give one for each thing that the task asks for.'] } : reading;
    },
  };
  const result = await sit(context, sitting);
  await context.pool.release(call.key);
  if ('aborted' in result) return { aborted: `The spec-freezer cannot go on (${result.aborted})` };
  if (!('report' in result)) return result;

  const { constraints, nonGoals } = result.report;
  const texts = new Set(result.report.criteria.map(({ text }) => withoutNumber(text) || text));
  const criteria = [...texts].map((text, at) => ({ id: `AC${at + 1}`, text }));
  return { spec: freeze({ title: task.title, statement: task.text, criteria, constraints, nonGoals }) };
}
