import type { CheckResult } from '../../api/check.ts';
import type { Plan, Task } from '../../model/plan.ts';
import type { Line } from '../screen.ts';
import { brief, command, count, indent, section, table, toned } from './phrases.ts';

/** How greenlit reads a plan and the machine. */
export function reading({ plan, commands = {}, agents = {}, notices }: CheckResult): Line[] {
  const roles = Object.entries(agents).map(([role, { agent, model }]) => [role, model ? `${agent} (${model})` : agent]);
  const notes = notices.map((note) => indent(note, 2));
  const lines = [
    ...(plan
      ? section(`${brief(plan.title)}: ${count(plan.tasks.length, 'task')}`, plan.tasks.flatMap(taskLines))
      : []),
    ...section('Commands', table(Object.entries(commands).filter(([, line]) => line))),
    ...section('Agents', table(roles)),
    ...section('Notes', notes),
  ];
  return lines.length > 0 ? [...lines.slice(1), ''] : [];
}

export function ready(plan: string | undefined, agent: string | undefined): Line[] {
  if (!plan) return [toned('good', 'Ready to run a plan.')];
  return [toned('good', 'Ready to run'), command('greenlit', 'run', plan, ...(agent ? ['--agent', agent] : []))];
}

function taskLines({ id, title, done, files, needs, verifiesOnly }: Task): Line[] {
  const heading = `  ${id}  ${brief(title)}`;
  if (done) return [toned('quiet', `${heading} (already ticked)`)];
  const details = [
    ...(files.length > 0 ? [`files: ${files.map(({ path }) => path).join(', ')}`] : []),
    ...(verifiesOnly ? ['only verifies, so it may change nothing'] : []),
    ...(needs.length > 0 ? needs.map((need) => `waits for ${need.id}: ${need.reason}`) : ['starts at once']),
  ];
  return [heading, ...details.map((detail) => toned('quiet', indent(detail, id.length + 4)))];
}

export const planJson = ({ dialect, title, tasks }: Plan): object => ({
  dialect,
  title,
  tasks: tasks.map(({ id, title, done, files, needs }) => ({
    id,
    title,
    done,
    files: files.map(({ path }) => path),
    dependsOn: needs.map((need) => need.id),
  })),
});
