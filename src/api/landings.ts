import { findRewritten, holdsWorkOf, missingFrom } from '../git/trace-commits.ts';
import { confidence } from '../model/confidence.ts';
import type { RunRecord, UnitRecord } from '../model/fold.ts';
import type { RunStatus, TaskStatus } from '../model/status.ts';
import type { Change } from '../model/work.ts';
import type { RunFolder } from './run-folder.ts';

/** The landings that are not where the journal left them: each with its new place, or with none. */
export type Strays = Map<UnitRecord, Change | undefined>;

export const landingOf = ({ settled }: UnitRecord): Change | undefined =>
  settled?.state === 'landed' ? settled.change : undefined;

/** Looks for a run's commits in the history of `tips`, and of `others` too. The user may have rewritten them. */
export async function findStrays(
  { folder, record }: { folder: RunFolder; record: RunRecord },
  tips: string[],
  others: string[] = [],
): Promise<Strays> {
  const units = [...record.tasks.values(), record.integration].filter(landingOf);
  if (units.length === 0) return new Map();
  const git = folder.repository.withObjectsOf(folder.store);
  const headOf = (unit: UnitRecord): string => landingOf(unit)!.head;
  const missing = await missingFrom(git, units.map(headOf), [...tips, ...others]);
  if (missing.size === 0) return new Map();

  const { base } = record.heading;
  const rewritten = await findRewritten(git, [...missing], { base, tips: [...tips, ...others] });
  let squash: Change | undefined;
  for (const head of rewritten.size < missing.size ? tips : []) {
    if (!squash && (await holdsWorkOf(git, head, record.tip ?? base))) squash = { base, head };
  }
  return new Map(
    units
      .filter((unit) => missing.has(headOf(unit)))
      .map((unit) => {
        const now = rewritten.get(headOf(unit)) ?? squash;
        const changedNothing = landingOf(unit)!.base === headOf(unit);
        return [unit, now && changedNothing ? { base: now.head, head: now.head } : now];
      }),
  );
}

export function applyStrays(strays: Strays): void {
  for (const [unit, change] of strays) unit.settled = change && { state: 'landed', change };
}

/** Why a run may not pass yet: its branch moved after the last review, which therefore has not seen it. */
export async function branchMoved({ repository, branch }: RunFolder, { tip }: RunRecord): Promise<string | undefined> {
  const now = await repository.tip(`refs/heads/${branch}`);
  if (now === undefined || tip === undefined || now === tip) return undefined;
  return `${branch} was moved to ${now.slice(0, 8)} from outside the run. The same command tests and reviews that commit.`;
}

/** The run's status, held against the repository as it is now. It corrects `record`. */
export async function currentStatus(folder: RunFolder, record: RunRecord, live: boolean): Promise<RunStatus> {
  const { repository } = folder;
  const [branch, head] = await Promise.all([repository.tip(`refs/heads/${folder.branch}`), repository.tip('HEAD')]);
  const tips = [branch, head].filter((tip) => tip !== undefined);
  const strays = await findStrays({ folder, record }, tips, ['--branches', '--remotes']);
  applyStrays(strays);
  const status = folder.describe(record, live);
  const count = ['rev-list', '--count', '--ignore-missing', `${status.base}..${branch}`, '--'];
  const commits = branch && status.commits > 0 ? Number((await repository.git(count)).text) : 0;
  const lost = new Set([...strays].flatMap(([{ id }, change]) => (change ? [] : [id])));
  if (lost.size === 0) return { ...status, commits };

  const gone = `no longer on ${folder.branch} or on a branch of yours`;
  const explain = (task: TaskStatus): TaskStatus =>
    lost.has(task.id) ? { ...task, reason: `Its commit is ${gone}. Its work is saved.` } : task;
  const corrected: RunStatus = {
    ...status,
    ...(status.state === 'passed' && { state: 'paused', reason: `Work that had landed is ${gone}.` }),
    tasks: status.tasks.map(explain),
    commits,
  };
  return { ...corrected, ...confidence(corrected) };
}
