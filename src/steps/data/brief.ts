import type { Work } from '../../model/work.ts';
import { paragraphs } from '../../roles/prompt.ts';
import type { StepContext } from '../context.ts';
import { pathsOf } from './apply.ts';
import { History } from './history.ts';
import { orUnreachable } from './index.ts';

/** What a writer must know of the database, which it cannot reach. */
export async function databaseBrief(context: StepContext, task: string, work: Work): Promise<string | undefined> {
  const { database, ledger, verification } = context;
  if (!database || !(context.databaseTasks.includes(task) || work.usedDatabase)) return undefined;
  const known = await orUnreachable(async () => ({
    title: database.engine.title,
    applied: new History(ledger, database, work).own().filter(({ state }) => state === 'ran'),
  }));
  const { apply, migrations } = database.config;
  const places =
    migrations?.join(', ') ?? 'a .sql file, one in a migrations or seeds folder, or one that the command names';
  return paragraphs(
    `You have no connection to the ${'title' in known ? `${known.title} ` : ''}database, and must not look for one. Deliver any change to it as a migration or script: ${places}. Test it on a throwaway database. After the reviews, the engine applies it with: ${apply}`,
    verification && 'The engine then checks the data against VERIFICATION.md, which you may read and may not change.',
    'applied' in known &&
      known.applied.length > 0 &&
      `${pathsOf(known.applied)} has already run on the database, and will not be undone. Leave a migration that has run as it is, and put any correction in a new one. A script that the command names runs again if you change it, so it must be right for the data as it now is.`,
  );
}
