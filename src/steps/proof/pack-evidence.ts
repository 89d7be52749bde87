import type { Claim, Spec } from '../../model/proof.ts';
import type { StepCall, StepInput, StepResult } from '../../model/steps.ts';
import { workspaceOwner } from '../../model/work.ts';
import { EVIDENCE_REPORT, evidencePrompt, type EvidenceReport } from '../../roles/evidence.ts';
import { heading } from '../../roles/prompt.ts';
import type { StepContext } from '../context.ts';
import { sit, type Sitting } from '../sitting.ts';
import { matchCriteria } from './match-criteria.ts';

/** The builder's conversation goes on in its own folder. Nothing is ever committed from this turn. */
export async function packEvidence(
  context: StepContext,
  { task: id, work }: StepInput<'packEvidence'>,
  call: StepCall,
): Promise<StepResult<'packEvidence'>> {
  const { pool, gates, background } = context;
  const { change, writer } = work;
  const task = context.tasks.get(id)!;
  const { spec } = work.proof!;
  const workspace = await pool.lease('writer', workspaceOwner(id, work));
  const { test: testCommand } = await gates.commandsFor(change);
  const sitting: Sitting<EvidenceReport> = {
    key: call.key,
    title: heading(writer.role, 'evidence', task),
    turn: { task: task.id, role: writer.role, phase: 'evidence', schema: EVIDENCE_REPORT.schema, signal: call.signal },
    workspace,
    commit: change.head,
    prompt: async () => evidencePrompt({ background, task, work, spec, testCommand }),
    conversation: writer.conversation,
    mayNotChange: () => true,
    read: async (raw) => EVIDENCE_REPORT.read(raw),
  };
  const result = await sit(context, sitting);
  if ('failed' in result && result.invalid)
    return { summary: result.failed, claims: claimsFor(spec, []), discarded: true };
  if (!('report' in result)) return result;
  const { status, summary, question, criteria } = result.report;
  if (status !== 'done') return { aborted: question ?? summary };
  return { summary, claims: claimsFor(spec, criteria), discarded: false };
}

function claimsFor({ criteria }: Spec, entries: EvidenceReport['criteria']): Claim[] {
  const ids = matchCriteria(criteria, entries);
  return criteria.map(({ id }) => {
    const entry = entries[ids.indexOf(id)];
    return entry
      ? { id, status: entry.status, proof: entry.proof, gaps: entry.gaps }
      : { id, status: 'UNKNOWN', proof: [], gaps: ['The builder said nothing of this criterion.'] };
  });
}
