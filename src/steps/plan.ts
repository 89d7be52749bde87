import { PLANNER } from '../model/plan.ts';
import type { PlannerReport } from '../model/reports.ts';
import type { StepCall, StepResult } from '../model/steps.ts';
import { reviseOrder } from '../plans/revise.ts';
import { isOpen } from '../plans/units.ts';
import { digest } from '../process/digest.ts';
import { plannerPrompt } from '../roles/planner.ts';
import { PLANNER_REPORT } from '../roles/reports.ts';
import type { StepContext } from './context.ts';

/** One read-only turn for each version of the plan. Whatever goes wrong with it, the rules' order stands. */
export async function plan(context: StepContext, call: StepCall): Promise<StepResult<'plan'>> {
  const { ledger, tasks } = context;
  const units = [...tasks.values()];
  const id = `planner/${digest(context.plan)}`;
  const report = ledger.recall<PlannerReport>(id) ?? (await consult(context, id, call));
  ledger.remember(id, report);

  const needs = reviseOrder(units, report.order);
  if (report.questions.length === 0) return { needs };
  const named = report.questions.map((question) => question.tasks.flatMap((task) => context.unitOf.get(task) ?? []));
  const lines = report.questions.map(({ text }, at) => `${at + 1}. ${text}`);
  const question = ['The planner found contradictions in the plan. One answer covers them all.', ...lines].join('\n');
  // A question that names no task is about the whole plan.
  return {
    needs,
    doubt: { question, tasks: named.every(({ length }) => length > 0) ? named.flat() : [...tasks.keys()] },
  };
}

async function consult(context: StepContext, id: string, { key, signal }: StepCall): Promise<PlannerReport> {
  const { pool, ledger, start } = context;
  const workspace = await pool.lease('reviewer', key);
  if (workspace.label() !== id) await workspace.checkout(start, id);
  const open = [...context.tasks.values()].filter(isOpen);
  const result = await context.turns.take({
    id,
    task: PLANNER,
    role: 'planner',
    conversation: id,
    prompt: plannerPrompt(context.background, open),
    schema: PLANNER_REPORT.schema,
    workspace: workspace.path,
    env: {},
    signal,
  });
  const edited = (await workspace.changesSince(start)).length > 0;
  await pool.release(key);

  const reading = 'failed' in result ? { faults: [result.failed] } : PLANNER_REPORT.read(result.report);
  if ('report' in reading && !edited) return reading.report;
  const why = 'faults' in reading ? reading.faults[0] : 'aborted' in reading ? reading.aborted : 'It changed files.';
  ledger.note({ type: 'notice', message: `The planner's check is set aside, and the rules' order stands. ${why}` });
  return { order: [], questions: [] };
}
