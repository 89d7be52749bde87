import { PLANNER } from '../model/plan.ts';
import type { PlannerReport } from '../model/reports.ts';
import type { StepCall, StepResult } from '../model/steps.ts';
import { reviseOrder } from '../plans/revise.ts';
import { isOpen } from '../plans/units.ts';
import { digest } from '../process/digest.ts';
import { plannerPrompt } from '../roles/planner.ts';
import { PLANNER_REPORT } from '../roles/reports.ts';
import { consult } from './consult.ts';
import type { StepContext } from './context.ts';

/** One read-only turn for each version of the plan. Whatever goes wrong with it, the rules' order stands. */
export async function plan(context: StepContext, call: StepCall): Promise<StepResult<'plan'>> {
  const { ledger, tasks } = context;
  const units = [...tasks.values()];
  const id = `planner/${digest(context.plan)}`;
  const report = ledger.recall<PlannerReport>(id) ?? (await askPlanner(context, id, call));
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

async function askPlanner(context: StepContext, id: string, call: StepCall): Promise<PlannerReport> {
  const prompt = plannerPrompt(context.background, [...context.tasks.values()].filter(isOpen));
  const turn = { id, task: PLANNER, role: 'planner', commit: context.start, prompt, format: PLANNER_REPORT } as const;
  const reading = await consult(context, turn, call);
  if ('report' in reading) return reading.report;
  const message = `The planner's check is set aside, and the rules' order stands. ${reading.why}`;
  context.ledger.note({ type: 'notice', message });
  return { order: [], questions: [] };
}
