import type { ContractReport } from '../../model/contract.ts';
import { Pause } from '../../model/errors.ts';
import { PLANNER, type Unit } from '../../model/plan.ts';
import type { StepCall } from '../../model/steps.ts';
import { contractFaults } from '../../plans/contract/validate.ts';
import { digest } from '../../process/digest.ts';
import { contractPrompt } from '../../roles/contract.ts';
import { heading } from '../../roles/prompt.ts';
import { CONTRACT_REPORT, type Reading } from '../../roles/reports.ts';
import type { StepContext } from '../context.ts';
import { sit } from '../sitting.ts';

const FAILURES = 'contract/failures';

/** A read-only turn. Without a valid report the run pauses, and the next `run` asks afresh. */
export async function draftContract(
  context: StepContext,
  units: Unit[],
  frozen: string | undefined,
  { key, signal }: StepCall,
): Promise<ContractReport> {
  const { pool, ledger, store, start, background } = context;
  const failures = ledger.recall<number>(FAILURES) ?? 0;
  const result = await sit(context, {
    key: `contract/${digest(units)}/${failures}`,
    title: heading('planner', 'contract', undefined),
    workspace: await pool.lease('reviewer', key),
    commit: start,
    turn: { task: PLANNER, role: 'planner', schema: CONTRACT_REPORT.schema, signal },
    prompt: async () => contractPrompt({ background, units, frozen, paths: (await store.files(start)).paths }),
    read: async (raw) => read(context, units, raw),
  });
  await pool.release(key);
  if ('report' in result) return result.report;
  ledger.remember(FAILURES, failures + 1);
  const why = 'failed' in result ? result.failed : `The planner gave up (${result.aborted}).`;
  throw new Pause(`There is no contract. ${why} Run again, or supply one with --contract.`);
}

function read({ plan }: StepContext, wanted: Unit[], raw: unknown): Reading<ContractReport> {
  const reading = CONTRACT_REPORT.read(raw);
  if (!('report' in reading)) return reading;
  const asked = new Set(wanted.flatMap(({ members }) => members));
  // What it says about other tasks would change parts that are frozen.
  const coders = reading.report.coders.filter(({ task }) => asked.has(task));
  const touchpoints = reading.report.touchpoints.filter(({ tasks }) => tasks.some((id) => asked.has(id)));
  const faults = contractFaults({ coders, touchpoints }, { tasks: plan.tasks, wanted });
  if (faults.length > 0) return { faults: faults.map(({ message, hint }) => `${message} ${hint}`) };
  return { report: { ...reading.report, coders, touchpoints } };
}
