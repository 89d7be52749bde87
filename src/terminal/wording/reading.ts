import type { CheckResult } from '../../api/check.ts';
import { flagWords, type RunFlags } from '../../model/flags.ts';
import type { Plan } from '../../model/plan.ts';
import { type Forecast, forecast, type Staffing } from '../../plans/forecast.ts';
import type { Line } from '../screen.ts';
import { wrap } from '../wrap.ts';
import { graph } from './graph.ts';
import { guardrailLines } from './guardrails.ts';
import { brief, command, count, indent, section, table, toned } from './phrases.ts';

const CHAIN_SHOWN = 24;

/** How greenlit reads a plan and the machine, in lines of `width` columns. Commands are never broken. */
export function reading(
  { plan, commands = {}, agents = {}, guardrails = [], staffing, databaseTasks = {}, notices }: CheckResult,
  width: number,
): Line[] {
  const roles = Object.entries(agents).map(([role, { agent, model }]) => [role, model ? `${agent} (${model})` : agent]);
  const { others, ...usual } = commands;
  const lines = [
    ...(plan ? planLines(plan, staffing, width) : []),
    ...section(
      'Tasks that touch a database',
      paragraphs(
        Object.entries(databaseTasks).map(([id, why]) => `Task ${id}: ${brief(why)}`),
        width,
      ),
    ),
    ...section('Commands', table(Object.entries({ ...usual, ...others }).filter(([, line]) => line))),
    ...section('Agents', table(roles)),
    ...guardrailLines(guardrails),
    ...section(
      'Notes',
      paragraphs(
        notices.flatMap((notice) => notice.split('\n')),
        width,
      ),
    ),
  ];
  return lines.length > 0 ? [...lines.slice(1), ''] : [];
}

export function ready(plan: string | undefined, flags: RunFlags): Line[] {
  if (!plan) return [toned('good', 'Ready to run a plan.')];
  return [toned('good', 'Ready to run'), command('greenlit', 'run', plan, ...flagWords(flags))];
}

const paragraphs = (texts: string[], width: number): string[] =>
  texts.flatMap((text) => wrap(text, width - 2, '  ')).map((line) => indent(line, 2));

function planLines(plan: Plan, staffing: Staffing | undefined, width: number): Line[] {
  const expected = forecast(plan, staffing);
  const done = plan.tasks.filter((task) => task.done).map(({ id }) => id);
  const heading = `${brief(plan.title)}: ${count(plan.tasks.length, 'task')} (${plan.dialect})`;
  return [
    '',
    ...wrap(heading, width).map((line) => toned('strong', line)),
    ...graph(plan, expected, width),
    ...section('Already ticked', done.length > 0 ? paragraphs([done.join(', ')], width) : []),
    ...section('Left to you', paragraphs(leftToUser(plan), width)),
    ...section('What to expect', paragraphs(expectations(expected), width)),
  ];
}

export function leftToUser({ tasks, manualSteps }: Plan): string[] {
  const inTasks = tasks
    .filter(({ done }) => !done)
    .flatMap(({ id, title, manual, manualSteps: steps }) =>
      manual ? [`Task ${id}, as ${manual}: ${brief(title)}`] : steps.map((step) => `In task ${id}: ${brief(step)}`),
    );
  return [...inTasks, ...manualSteps.map(brief)];
}

export function expectations({ units, longestChain: chain, reviewsPerUnit, turns }: Forecast): string[] {
  if (units.length === 0) return ['No task is left to run.'];
  const shown = chain.length > CHAIN_SHOWN ? [...chain.slice(0, CHAIN_SHOWN - 4), '…', ...chain.slice(-3)] : chain;
  const others = new Intl.ListFormat('en-GB').format([
    '1 integration review',
    ...(turns.planner > 0 ? ['1 planner turn'] : []),
    ...(turns.preFlight > 0 ? [count(turns.preFlight, 'pre-flight turn')] : []),
  ]);
  return [
    `Longest chain: ${shown.join(' → ')} (${chain.length} of ${count(units.length, 'unit')})`,
    `${count(turns.total, 'agent turn')} if nothing is sent back: RED, GREEN and ${count(reviewsPerUnit, 'review')} for each unit, plus ${others}`,
  ];
}

export function planJson(plan: Plan, staffing: Staffing | undefined): object {
  const { units, longestChain, turns } = forecast(plan, staffing);
  return {
    dialect: plan.dialect,
    title: plan.title,
    tasks: plan.tasks.map(({ id, title, done, files, needs, verifiesOnly, manual, manualSteps, commands }) => ({
      id,
      title,
      done,
      files: files.map(({ path }) => path),
      dependsOn: needs.map((need) => need.id),
      needs,
      verifiesOnly,
      manual,
      manualSteps,
      commands,
    })),
    units: units.map(({ id, members, needs }) => ({ id, members, dependsOn: needs.map((need) => need.id) })),
    longestChain,
    turns,
    validationCommands: plan.commands,
    manualSteps: plan.manualSteps,
  };
}
