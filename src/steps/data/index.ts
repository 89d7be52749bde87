import { join } from 'node:path';
import { Unreachable } from '../../data/connection.ts';
import type { Counts } from '../../data/database.ts';
import { checksOf } from '../../data/verification/checks.ts';
import { type Finding, runChecks } from '../../data/verification/compare.ts';
import { dataReport } from '../../data/verification/report.ts';
import { othersChecks } from '../../data/verification/scope.ts';
import { replaceFile } from '../../git/replace-file.ts';
import { taskFolder } from '../../model/paths.ts';
import type { DataInput, StepCall, StepInput, StepResult } from '../../model/steps.ts';
import { digest } from '../../process/digest.ts';
import type { StepContext } from '../context.ts';
import { apply, pathsOf, refused } from './apply.ts';
import { History, migrationsIn, tryOf } from './history.ts';
import { withQueries } from './lookups.ts';

interface Before {
  counts: Counts;
  /** The checks that are another task's to put right, and that did not pass. */
  awaited: number[];
}

/** Catches a migration in a task whose wording gave no sign of one. */
export async function touchesData(context: StepContext, { task, change }: StepInput<'touchesData'>): Promise<boolean> {
  const members = context.tasks.get(task)?.members ?? [task];
  if (members.every((id) => context.config.database?.tasks[id] === false)) return false;
  return (await migrationsIn(context, change)).length > 0;
}

/** Takes the user's word on whether the migrations in doubt are in the database. */
export async function settleData(context: StepContext, input: StepInput<'settleData'>): Promise<null> {
  const history = new History(context.ledger, context.database!, input.work);
  const migrations = await migrationsIn(context, input.change);
  await orUnreachable(async () => {
    const doubted = cameUnknown(context, input) ? migrations : history.doubts(migrations);
    history.record(doubted, input.ran ? { state: 'ran' } : undefined);
    context.ledger.remember(heardKey(input), true);
  });
  return null;
}

const heardKey = ({ work }: DataInput): string => `data/heard/${tryOf(work)}`;
const cameUnknown = ({ ledger }: StepContext, input: DataInput): boolean =>
  input.delivered && !ledger.recall(heardKey(input));

export const data = (context: StepContext, input: DataInput, call: StepCall): Promise<StepResult<'data'>> =>
  orUnreachable(() => applyAndVerify(context, input, call));

export const orUnreachable = <Result>(use: () => Promise<Result>): Promise<Result | { unreachable: string }> =>
  use().catch((error: unknown) => {
    if (error instanceof Unreachable) return { unreachable: `The database cannot be used. ${error.message}` };
    throw error;
  });

async function applyAndVerify(context: StepContext, input: DataInput, call: StepCall): Promise<StepResult<'data'>> {
  const { ledger, mask, tasks, verification } = context;
  const { task, work, change } = input;
  const database = context.database!;
  const history = new History(ledger, database, work);
  const migrations = await migrationsIn(context, change);
  if (migrations.length > 0 && cameUnknown(context, input))
    return { doubt: `${pathsOf(migrations)} came from another branch, whose own run may have applied it.` };
  const doubts = history.doubts(migrations);
  if (doubts.some(({ state }) => state === 'started'))
    return { doubt: `The command that applies ${pathsOf(doubts)} was cut short.` };
  if (doubts.length > 0)
    return { doubt: `An earlier try applied ${pathsOf(doubts)}, and you may have restored the backup since.` };
  const rewritten = history.rewritten(migrations);
  if (rewritten.length > 0)
    return refused(
      `${pathsOf(rewritten)} has already run on the database. Put it back as it was, and add the correction as a new file.`,
    );

  const checks = verification ? checksOf(verification) : [];
  const verify = async (): Promise<Finding[]> =>
    runChecks(database, await withQueries(context, database, checks, { task, commit: change.head }, call), call.signal);
  const beforeKey = `data/${database.identity}/before/${tryOf(work)}/${digest(checks)}`;
  let before = ledger.recall<Before>(beforeKey);
  if (!before) {
    const others = new Set(
      othersChecks(
        checks,
        tasks.get(task),
        context.databaseTasks.map((id) => tasks.get(id)!),
      ).map(({ id }) => id),
    );
    const counts = await database.counts(call.signal);
    const awaited = (others.size > 0 ? await verify() : []).filter(
      ({ check, result }) => others.has(check.id) && result === 'fail',
    );
    ledger.remember(beforeKey, (before = { counts, awaited: awaited.map(({ check }) => check.id) }));
  }

  const pending = migrations.filter((each) => history.of(each)?.state !== 'ran');
  const stopped = pending.length > 0 ? await apply(context, { database, history, pending }, input, call) : undefined;
  if (stopped) return stopped;

  const { awaited, counts } = before;
  const findings = (await verify()).map((finding): Finding =>
    finding.result === 'fail' && awaited.includes(finding.check.id)
      ? { ...finding, result: 'gap', text: `${finding.text}. It failed before this task, and another task names it` }
      : finding,
  );
  const note =
    migrations.length > 0 ? `Applied: ${pathsOf(migrations)}.` : 'Nothing was applied: the work holds no migration.';
  const { gate, full } = dataReport({ findings, before: counts, after: await database.counts(call.signal), note });
  const log = `${taskFolder(task)}/data-${change.head.slice(0, 7)}.txt`;
  replaceFile(join(context.folder, log), `${mask(full)}\n`);
  return { gate: { ...gate, detail: mask(gate.detail!), log } };
}
