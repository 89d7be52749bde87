import type { Role } from '../model/roles.ts';
import type { StepCall } from '../model/steps.ts';
import type { Prompt } from '../roles/prompt.ts';
import type { ReportFormat } from '../roles/reports.ts';
import type { StepContext } from './context.ts';

export interface Consultation<Report> {
  id: string;
  task: string;
  role: Role;
  commit: string;
  prompt: Prompt;
  format: ReportFormat<Report>;
}

/** One read-only turn that the run can do without. `why` says what went wrong with it. */
export async function consult<Report>(
  { pool, turns }: StepContext,
  { commit, format, ...turn }: Consultation<Report>,
  { key, signal }: StepCall,
): Promise<{ report: Report } | { why: string }> {
  const workspace = await pool.lease('reviewer', key);
  if (workspace.label() !== turn.id) await workspace.checkout(commit, turn.id);
  const result = await turns.take({
    ...turn,
    conversation: turn.id,
    schema: format.schema,
    workspace: workspace.path,
    env: {},
    signal,
  });
  const edited = (await workspace.changesSince(commit)).length > 0;
  await pool.release(key);

  const reading = 'failed' in result ? { faults: [result.failed] } : format.read(result.report);
  if ('report' in reading) return edited ? { why: 'It changed files.' } : reading;
  return { why: 'faults' in reading ? reading.faults[0]! : reading.aborted };
}
