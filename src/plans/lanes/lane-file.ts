import { z } from 'zod';
import { GreenlitError } from '../../model/errors.ts';
import type { Holdings, Lane } from '../../model/lanes.ts';
import type { Plan } from '../../model/plan.ts';
import { field, parseJson } from '../dialects/json.ts';
import { joinText } from '../markdown/shared-text.ts';
import { components } from '../order/components.ts';
import { getNodeValue } from 'jsonc-parser';

const words = z.array(z.string());
const line = z.string().regex(/^[^\p{Cc}]+$/u, 'Expected one line of text');
const holdings = z.strictObject({ files: z.array(line), tables: z.array(line.toLowerCase()) });
const schema = z.strictObject({
  greenlitLane: line,
  title: z.string(),
  source: line,
  prefix: line,
  owned: holdings,
  forbidden: holdings,
  after: words,
  preamble: z.string(),
  commands: words,
  tasks: z
    .array(
      z.strictObject({
        id: line.regex(/^[^@]/, 'An id cannot start with @'),
        title: z.string(),
        text: z.string(),
        needs: z.array(z.strictObject({ id: z.string(), reason: z.string() })),
        landsWith: words,
        files: z.array(
          z.strictObject({ path: line, action: z.enum(['create', 'modify', 'delete', 'test', 'write', 'read']) }),
        ),
        commands: words,
        manualSteps: words,
        verifiesOnly: z.boolean(),
      }),
    )
    .min(1),
});

/** Holds its tasks as they were read and ordered in the whole plan, so that no rule reads them differently alone. */
export type LaneFile = z.infer<typeof schema>;

/** Gives nothing for a plan of another kind. */
export function readLaneFile(text: string, file: string): Plan | undefined {
  const json = text.includes('"greenlitLane"') ? parseJson(text.replace(/^\uFEFF/, ''), file) : undefined;
  if (!json || !field(json.root, 'greenlitLane')) return undefined;
  const parsed = schema.safeParse(getNodeValue(json.root));
  const issue = parsed.error?.issues[0];
  const problem = issue ? `${issue.path.join('.')}: ${issue.message}` : graphProblem(parsed.data!.tasks);
  if (problem !== undefined) {
    throw new GreenlitError('plan-unreadable', `The lane is not valid. ${problem}.`, {
      hint: 'Correct it, or delete it and run `greenlit handoff` again.',
      place: { file },
    });
  }
  const {
    greenlitLane: name,
    title,
    source,
    prefix,
    owned,
    forbidden,
    after,
    preamble,
    commands,
    tasks,
  } = parsed.data!;
  const lane = { name, prefix, owned, forbidden, after };
  return {
    dialect: 'lane',
    title,
    source,
    lane,
    preamble: joinText([preamble, describeBounds(lane)]),
    commands,
    tasks: tasks.map((task) => ({
      ...task,
      done: false,
      bounds: { owned, forbidden },
    })),
    notes: [`This is ${name} of ${source}.${after.length > 0 ? ` It runs on top of task ${after.join(', ')}.` : ''}`],
    manualSteps: [],
    declaresOrder: true,
  };
}

function graphProblem(tasks: LaneFile['tasks']): string | undefined {
  const needs = new Map(tasks.map((task) => [task.id, task.needs.map(({ id }) => id)]));
  if (needs.size < tasks.length) return 'Two tasks have the same id';
  const unknown = [...needs.values()].flat().find((id) => !needs.has(id));
  if (unknown !== undefined) return `A task needs task ${unknown}, which is not in the lane`;
  const cycle = components([...needs.keys()], (id) => needs.get(id)!).find((ids) => ids.length > 1);
  return cycle && `Tasks ${cycle.join(', ')} need each other`;
}

export const listHoldings = ({ files, tables }: Holdings): string =>
  [...files, ...tables.map((table) => `the table ${table}`)].join(', ');

function describeBounds({ owned, forbidden }: Lane): string {
  const [own, others] = [listHoldings(owned), listHoldings(forbidden)];
  if (others === '') return '';
  return joinText([
    '# This lane',
    own && `It owns: ${own}.`,
    `Other lanes are written at the same time. A change to what they own is sent back, whatever its reason: ${others}.`,
  ]);
}
