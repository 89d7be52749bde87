import type { StepCall, StepResult, VerifyInput } from '../../model/steps.ts';
import { askForEvidence, needsEvidence } from '../../roles/reviewer.ts';
import { VERIFIER_REPORT, verifierPrompt } from '../../roles/verifier.ts';
import { heading } from '../../roles/prompt.ts';
import type { StepContext } from '../context.ts';
import { handOff } from '../hand-off.ts';
import { prepareDiff } from '../prepared-diff.ts';
import { citableFiles } from '../review.ts';
import { sit, type Sitting } from '../sitting.ts';
import { type Judged, readVerdict } from './verdict.ts';

export async function verify(context: StepContext, input: VerifyInput, call: StepCall): Promise<StepResult<'verify'>> {
  const { store, pool, gates, background } = context;
  const { change } = input;
  const { strictness } = context.config;
  const task = context.tasks.get(input.task)!;
  const workspace = await pool.lease('verifier', call.key);
  const { test: testCommand } = await gates.commandsFor(change);
  const sitting: Sitting<Judged> = {
    key: call.key,
    title: heading('verifier', 'verify', task),
    turn: { task: task.id, role: 'verifier', schema: VERIFIER_REPORT.schema, signal: call.signal },
    workspace,
    commit: change.head,
    async prompt() {
      const diff = await prepareDiff(store, change, workspace.path, 'change');
      const inDiff = (await store.changedFiles(change)).map(({ path }) => path);
      const files = await handOff(context, { commit: change.head, paths: task.files.map(({ path }) => path), inDiff });
      return verifierPrompt({ background, task, input, strictness, testCommand, handOff: files, diff });
    },
    // Commands leave files behind, and those go with the copy.
    mayNotChange: ({ status }) => status !== 'added',
    async read(raw) {
      const reading = VERIFIER_REPORT.read(raw);
      if (!('report' in reading)) return reading;
      return readVerdict(reading.report, { ...input, strictness, files: await citableFiles(store, change) });
    },
    askFurther: ({ report }) =>
      report.findings.some(needsEvidence) ? askForEvidence(sitting.title, report) : undefined,
  };
  const result = await sit(context, sitting);
  await pool.release(call.key);
  if ('aborted' in result) return { aborted: `The verifier cannot go on (${result.aborted})` };
  return 'report' in result ? result.report : result;
}
