import { join } from 'node:path';
import type { Database } from '../data/database.ts';
import { unmetConditions } from '../gates/pre-flight.ts';
import { NO_DATABASE } from '../model/database.ts';
import type { StepInput, StepResult } from '../model/steps.ts';
import { digest } from '../process/digest.ts';
import type { StepContext } from './context.ts';
import { orUnreachable } from './data/index.ts';

const NAME = 'pre-flight';
const TABLES_SHOWN = 100;
const READY =
  'Its predecessors have landed or are green, the files that it modifies exist, and the variables that it names are set.';

/** The engine's own checks. That the predecessors have landed or are green is what let the task get here. */
export async function preFlight(
  context: StepContext,
  { task, commit }: StepInput<'preFlight'>,
  signal: AbortSignal,
): Promise<StepResult<'preFlight'>> {
  const unmet = await unmetConditions(context.tasks.get(task)!, {
    paths: async () => (await context.store.files(commit)).paths,
    isSet: (name) => context.variables.has(name),
  });
  const tagged = context.databaseTasks.includes(task);
  const database = tagged ? context.database : undefined;
  const found = database
    ? await orUnreachable(() => survey(context, database, task, signal))
    : tagged
      ? [NO_DATABASE]
      : [];
  const binding = 'unreachable' in found;
  const faults = binding ? [...unmet, found.unreachable] : unmet;
  const facts = binding ? [] : found;
  return {
    gate: {
      name: NAME,
      result: faults.length > 0 ? 'fail' : 'pass',
      detail: (faults.length > 0 ? faults : facts).join('\n') || undefined,
    },
    facts: [READY, ...facts],
    database: database !== undefined,
    binding,
  };
}

/** Only taking a backup shows that one can be taken. */
async function survey(
  { folder }: StepContext,
  database: Database,
  task: string,
  signal: AbortSignal,
): Promise<string[]> {
  const counts = Object.entries(await database.counts(signal)).map(([table, rows]) => `${table} ${rows}`);
  await database.backUp(join(folder, 'backups', `${NAME}-${digest(task)}`), signal);
  const more = counts.length > TABLES_SHOWN ? `, and ${counts.length - TABLES_SHOWN} more tables` : '';
  return [
    `The ${database.engine.title} database answers. Rows: ${counts.slice(0, TABLES_SHOWN).join(', ') || 'no tables'}${more}.`,
    'A backup was taken, and a fresh one is taken before the change is applied.',
  ];
}
