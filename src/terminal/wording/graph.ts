import type { Need, Plan, Task, Unit } from '../../model/plan.ts';
import type { Forecast } from '../../plans/forecast.ts';
import { drawRails, type Rail } from '../rails.ts';
import type { Line } from '../screen.ts';
import { wrap } from '../wrap.ts';
import { brief, count, toned } from './phrases.ts';

const FILES_SHOWN = 6;
const NO_RAIL: Rail = { head: '', below: '' };

/** The units with lines between them, or, where too many run side by side for that, sorted into steps. */
export function graph(plan: Plan, { units, steps, longestChain }: Forecast, width: number): Line[] {
  const tasks = new Map(plan.tasks.map((task) => [task.id, task]));
  const draw = (unit: Unit, rail: Rail): Line[] =>
    unitLines(
      unit,
      unit.members.map((id) => tasks.get(id)!),
      rail,
      width,
    );
  const rails = drawRails(units);
  if (rails) return units.flatMap((unit, row) => draw(unit, rails[row]!));

  const byStep = longestChain.map((): Unit[] => []);
  for (const unit of units) byStep[steps.get(unit.id)! - 1]!.push(unit);
  return byStep.flatMap((together, at) => [
    toned('strong', `  Step ${at + 1} of ${byStep.length}: ${count(together.length, 'unit')}`),
    ...together.flatMap((unit) => draw(unit, NO_RAIL)),
  ]);
}

function unitLines(unit: Unit, members: Task[], rail: Rail, width: number): Line[] {
  // An id that is a long name would push every detail to the right.
  const margin = ' '.repeat(Math.min(unit.id.length, 6) + 2);
  const room = width - 2 - rail.head.length - margin.length;
  const titles = members.flatMap(({ id, title }) => {
    const lead = `${brief(id)}  `;
    const [first, ...rest] = wrap(`${lead}${brief(title)}`, room + margin.length - 1, margin);
    return [lead + first!.slice(lead.length - 1), ...rest];
  });
  const paths = unit.files.map(({ path }) => path);
  const more = paths.length > FILES_SHOWN ? ` and ${paths.length - FILES_SHOWN} more` : '';
  const details = [
    ...(members.length > 1 ? [`one unit: ${whyGrouped(members)}`] : []),
    ...(paths.length > 0 ? [`files: ${paths.slice(0, FILES_SHOWN).join(', ')}${more}`] : []),
    ...(unit.verifiesOnly ? ['only verifies, so it may change nothing'] : []),
    ...(unit.needs.length > 0 ? waits(unit.needs) : ['starts at once']),
  ].flatMap((detail) => wrap(detail, room, '  '));
  return [
    ...titles.map((title, at) => `  ${at === 0 ? rail.head : rail.below}${title}`),
    ...details.map((detail) => toned('quiet', `  ${rail.below}${margin}${detail}`)),
    ...unit.commands.map((line) => toned('command', `  ${rail.below}${margin}must pass: ${line}`)),
  ];
}

const whyGrouped = (members: Task[]): string =>
  members[0]!.landsWith
    ? 'as in the whole plan'
    : members.some(({ passedBy }) => passedBy)
      ? 'failing tests and what makes them pass'
      : 'short items of one phase';

function waits(needs: Need[]): string[] {
  const byReason = new Map<string, Need[]>();
  for (const need of needs) byReason.set(need.reason, [...(byReason.get(need.reason) ?? []), need]);
  return [...byReason].map(
    ([reason, same]) =>
      `${same[0]!.queued ? 'queued after' : 'waits for'} ${same.map(({ id }) => id).join(', ')}: ${reason}`,
  );
}
