import type { Planned } from '../../api/planning/index.ts';
import type { Recorded } from '../../model/events.ts';
import type { RunRecord } from '../../model/fold.ts';
import type { Role } from '../../model/roles.ts';
import type { Line } from '../screen.ts';
import { brief, clock, command, cost, count, indent, section, toned } from './phrases.ts';

const ACTIVITIES: Partial<Record<Role, string>> = {
  explorer: 'an explorer is mapping the code',
  researcher: 'the researcher is asking the allowed sources',
  planner: 'the planner is writing the plan',
};

export const SETTLE_PROMPT = 'Is it so? Say yes, or what is true (Enter leaves it open): ';
export const APPROVE_PROMPT = 'Approve this plan? Say yes, no, or what to change (Enter saves it to read later): ';

export function progress(event: Recorded, { elapsedMs }: RunRecord): Line[] {
  const at = (text: string): string => `${clock(elapsedMs)}  ${text}`;
  if (event.type === 'notice') return [at(event.message)];
  if (event.type === 'turn-started') return [toned('quiet', at(ACTIVITIES[event.role]!))];
  if (event.type !== 'turn-ended' || !event.fault) return [];
  return [toned('caution', at(`the ${event.role}'s turn broke off: ${brief(event.fault.message)}`))];
}

export const assumptionQuestion = (assumption: string, tasks: string[]): Line[] =>
  section(`Assumed by task ${tasks.join(', ')}`, [indent(assumption, 2)]);

/** `shown` gives a path as the user would type it. */
export function plannedLines(planned: Planned, shown: (path: string) => string): Line[] {
  const spent = ['', `Cost: ${cost(planned)}`];
  if (planned.state !== 'written') {
    const next =
      planned.state === 'paused'
        ? 'The same command carries on from here.'
        : `Transcripts: ${shown(planned.transcripts)}`;
    return [
      toned(planned.state === 'paused' ? 'caution' : 'bad', 'No plan was written.'),
      planned.reason,
      next,
      ...spent,
    ];
  }
  const path = shown(planned.path);
  return [
    toned('good', `Wrote ${path}: ${count(planned.tasks, 'task')}`),
    ...section(
      'Open assumptions, whose tasks will wait for your answer',
      planned.assumptions.map(({ id, text, tasks }) => `  ${id}, task ${tasks.join(', ')}: ${brief(text)}`),
    ),
    ...spent,
    ...section(planned.approved ? 'To run it' : 'Read it, and if you approve', [command('greenlit', 'run', path)]),
  ];
}
