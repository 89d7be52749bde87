import { mayChange, owns } from '../../gates/integrity/contract.ts';
import { isTestFile } from '../../gates/runners/files.ts';
import type { Brief, Contract, Terms } from '../../model/contract.ts';
import { INTEGRATION } from '../../model/plan.ts';
import type { StepInput, StepResult } from '../../model/steps.ts';
import type { Work } from '../../model/work.ts';
import type { StepContext } from '../context.ts';
import { contractInForce } from './freeze.ts';

/** `owed` names the touchpoints' tests that are this coder's to write. A task with no coder may change nothing. */
export function briefOf({ coders, touchpoints }: Contract, task: string, owed: string[] = []): Brief {
  const parts = coders.filter((coder) => coder.task === task);
  const joints = touchpoints.filter(({ tasks, test }) => tasks.includes(task) && owed.includes(test));
  const files = parts.flatMap((part) => part.files);
  return {
    files: [...files, ...joints.flatMap(({ file }) => file ?? [])],
    outOfScope: parts.flatMap(({ outOfScope }) => outOfScope),
    tests: [...parts.flatMap(({ behaviours }) => behaviours), ...joints].map(({ test }) => test),
    hasTestFile: files.some(isTestFile),
  };
}

export function termsFor(context: StepContext, task: string, work: Work): Terms | undefined {
  const contract = contractInForce(context);
  if (!contract) return undefined;
  const named = [...contract.coders.flatMap(({ behaviours }) => behaviours), ...contract.touchpoints];
  return {
    brief: task === INTEGRATION ? undefined : briefOf(contract, task, work.touchpoints),
    named: named.map(({ test }) => test),
  };
}

/** A landed coder's brief, which now also holds the files that it added. */
async function holdings(context: StepContext, { id, change }: StepInput<'trespass'>['coder']): Promise<Brief> {
  const brief = briefOf(contractInForce(context)!, id);
  const changed = await context.store.changedFiles(change);
  return {
    ...brief,
    files: [...brief.files, ...changed.map(({ path }) => path).filter((path) => path !== context.planPath)],
  };
}

/** Where two coders share a file, the later in the plan has it. */
export async function owners(
  context: StepContext,
  { files, coders }: StepInput<'owners'>,
): Promise<StepResult<'owners'>> {
  const briefs = await Promise.all(coders.map((coder) => holdings(context, coder)));
  return files.map((file) => coders.findLast((_, at) => owns(briefs[at]!, file))?.id ?? null);
}

export async function trespass(context: StepContext, { coder, turn }: StepInput<'trespass'>): Promise<string[]> {
  const [brief, files] = await Promise.all([holdings(context, coder), context.store.changedFiles(turn)]);
  return files.filter((file) => !mayChange(brief, file)).map(({ path }) => path);
}
