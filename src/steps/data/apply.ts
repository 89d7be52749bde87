import { join } from 'node:path';
import type { Database } from '../../data/database.ts';
import type { DataInput, StepCall, StepResult } from '../../model/steps.ts';
import { digest } from '../../process/digest.ts';
import type { StepContext } from '../context.ts';
import type { History, Migration } from './history.ts';

const EACH_FILE = 'GREENLIT_MIGRATION';

export const pathsOf = (migrations: Migration[]): string => migrations.map(({ path }) => path).join(', ');

export const refused = (detail: string): StepResult<'data'> => ({ gate: { name: 'data', result: 'fail', detail } });

/** Backs up, then applies. Returns nothing when all of it ran. */
export async function apply(
  context: StepContext,
  { database, history, pending }: { database: Database; history: History; pending: Migration[] },
  { task, change }: DataInput,
  { key, signal }: StepCall,
): Promise<StepResult<'data'> | undefined> {
  const { pool, ledger, folder, mask } = context;
  const command = database.config.apply!;
  const batches = command.includes(EACH_FILE) ? pending.map((each) => [each]) : [pending];
  const failed = (batch: Migration[], output: string): StepResult<'data'> =>
    refused(
      `Applying ${pathsOf(batch)} failed, and part of it may have run. It is tried again only once it has changed.\n${output}`,
    );
  const failures = batches[0]!.map((each) => history.of(each)?.failure);
  if (failures.every((each) => each?.command === command)) return failed(batches[0]!, failures[0]!.output);

  const workspace = await pool.lease('gate', key);
  try {
    await workspace.checkout(change.head);
    const prepared = await workspace.prepare(signal, () => {});
    if (!prepared.ok)
      return refused(mask(`Nothing was applied, as the set-up failed.\n$ ${prepared.command}\n${prepared.output}`));
    const restore = await database.backUp(join(folder, 'backups', `${Date.now()}-${digest(key)}`), signal);
    // The way back from a failed task is the backup from before its first change.
    if (history.own().length === 0) ledger.note({ type: 'backed-up', task, restore });
    for (const batch of batches) {
      signal.throwIfAborted();
      history.record(batch, { state: 'started' });
      const env = { ...prepared.env, ...(command.includes(EACH_FILE) && { [EACH_FILE]: batch[0]!.path }) };
      const ran = await database.apply(workspace.path, env, signal);
      if (ran.exitCode === null) return { doubt: `The command that applies ${pathsOf(batch)} was cut short.` };
      const output = mask(ran.output);
      history.record(batch, ran.exitCode === 0 ? { state: 'ran' } : { state: 'failed', failure: { command, output } });
      if (ran.exitCode !== 0) return failed(batch, output);
    }
    return undefined;
  } finally {
    await pool.release(key);
  }
}
