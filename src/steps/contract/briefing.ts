import { INTEGRATION } from '../../model/plan.ts';
import type { ReviewReport } from '../../model/reports.ts';
import type { ReviewInput, ReviewResult, StepCall, WriteInput } from '../../model/steps.ts';
import { digest } from '../../process/digest.ts';
import { acrossCoders, coderBrief, contractSection } from '../../roles/contract.ts';
import { paragraphs } from '../../roles/prompt.ts';
import type { StepContext } from '../context.ts';
import { review } from '../review.ts';
import { contractInForce } from './freeze.ts';
import { briefOf } from './terms.ts';

const briefed = (context: StepContext, text: string, part: string | false): StepContext => ({
  ...context,
  background: { ...context.background, contract: paragraphs(contractSection(text), part) },
});

/** The context of a writer's turn, with the contract and the coder's brief when there is one. */
export function asCoder(context: StepContext, { task, work }: WriteInput): StepContext {
  const contract = contractInForce(context);
  if (!contract) return context;
  return briefed(context, contract.text, task !== INTEGRATION && coderBrief(briefOf(contract, task, work.touchpoints)));
}

/** A review. Under a contract the reviewer is given it, and each overseer's last report reaches the integration review. */
export async function reviewUnderContract(
  context: StepContext,
  input: ReviewInput,
  call: StepCall,
): Promise<ReviewResult> {
  const contract = contractInForce(context);
  if (!contract) return review(context, input, call);
  const { ledger, tasks } = context;
  // Not by id, which shifts when a task is inserted.
  const keyOf = (id: string): string => `overseer/${digest([tasks.get(id)?.title ?? id, tasks.get(id)?.files ?? []])}`;
  const reports = (input.branch?.tasks ?? []).flatMap((task) => {
    const report = ledger.recall<ReviewReport>(keyOf(task));
    return report ? [{ task, report }] : [];
  });
  const part = input.role === 'integration-reviewer' && acrossCoders(reports);
  const result = await review(briefed(context, contract.text, part), input, call);
  if (input.role === 'overseer' && 'report' in result) ledger.remember(keyOf(input.task), result.report);
  return result;
}
