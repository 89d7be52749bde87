import { PLANNER } from '../../model/plan.ts';
import type { ResearchPolicy } from '../../model/research.ts';
import type { Role } from '../../model/roles.ts';
import { digest } from '../../process/digest.ts';
import type { Prompt } from '../../roles/prompt.ts';
import type { ReportFormat } from '../../roles/reports.ts';
import type { StepContext } from '../context.ts';
import { sit, type SittingResult } from '../sitting.ts';

export interface PlanningContext extends Pick<
  StepContext,
  'config' | 'store' | 'pool' | 'ledger' | 'turns' | 'background'
> {
  goal: string;
  /** The commit that is being planned for. */
  commit: string;
  policy: ResearchPolicy;
  signal: AbortSignal;
}

interface Consultation<Report> {
  role: Role;
  prompt: Prompt;
  format: ReportFormat<Report>;
  faultsOf(report: Report): Promise<string[]>;
  /** In place of the commit that is being planned for. */
  commit?: string;
  research?: ResearchPolicy;
}

/** One role's report. Its turns are remembered by what it was asked, so the same question is paid for once. */
export async function consult<Report>(
  context: PlanningContext,
  { role, prompt, format, faultsOf, commit = context.commit, research }: Consultation<Report>,
): Promise<SittingResult<Report>> {
  const { pool, ledger, signal } = context;
  const question = `${role}/${digest([commit, prompt])}`;
  const tries = ledger.recall<number>(question) ?? 0;
  const key = `${question}/${tries}`;
  // After a fault the lease is kept, as the conversation is tied to the folder.
  const workspace = await pool.lease('reviewer', key);
  const result = await sit<Report>(context, {
    key,
    title: prompt.instruction.split('\n')[0]!,
    workspace,
    commit,
    turn: { task: PLANNER, role, schema: format.schema, research, signal },
    prompt: async () => prompt,
    async read(raw) {
      const reading = format.read(raw);
      const faults = 'report' in reading ? await faultsOf(reading.report) : [];
      return faults.length > 0 ? { faults } : reading;
    },
  });
  await pool.release(key);
  // No plan comes without the planner, so the next command must ask it afresh.
  if (role === 'planner' && !('report' in result)) ledger.remember(question, tries + 1);
  return result;
}

export const reasonOf = (role: Role, result: { aborted: string } | { failed: string }): string =>
  'failed' in result ? result.failed : `The ${role} gave up (${result.aborted}).`;
