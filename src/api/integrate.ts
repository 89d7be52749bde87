import { join, posix, resolve } from 'node:path';
import { type Commit, listCommits, mergeBase } from '../git/history.ts';
import { Repository } from '../git/repository.ts';
import { readClaim, withoutTrailers } from '../git/trailers.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Plan, Task } from '../model/plan.ts';
import type { RunStatus } from '../model/status.ts';
import type { Change } from '../model/work.ts';
import { readPlan } from '../plans/index.ts';
import { planOfCommits, taskFromMessages } from '../plans/lanes/commits-as-tasks.ts';
import { joinTasks } from '../plans/units.ts';
import { digest } from '../process/digest.ts';
import { run, type RunSettings } from './run.ts';

export interface IntegrateOptions extends RunSettings {
  branches: string[];
}

/** Commits that land as one. */
interface Batch {
  change: Change;
  commits: Commit[];
}

/** No file is there. It names the run, so that the same branches carry the same run on. */
export const integrationPath = ({ gitDir }: Repository, branches: string[]): string =>
  join(gitDir, 'greenlit', 'plans', digest(branches.toSorted()), 'integration');

/** Lands the branches' commits on a new branch from HEAD, as a run whose tasks are already written. */
export async function integrate({ branches: given, ...settings }: IntegrateOptions): Promise<RunStatus> {
  const repository = await Repository.open(settings.cwd ?? process.cwd());
  const branches = [...new Set(given)];
  const { batches, notes } = await batchesOf(repository, branches);
  const source = await sourceOf(repository, batches);
  const plan = planOfCommits({
    title: `Integration of ${branches.join(', ')}`,
    invocation: ['integrate', ...branches],
    tasks: tasksOf(batches, source),
    notes,
    ...(source && { source: source.path, preamble: source.plan.preamble, commands: source.plan.commands }),
  });
  return run({ ...settings, plan: integrationPath(repository, branches), made: { plan } });
}

async function batchesOf(repository: Repository, branches: string[]): Promise<{ batches: Batch[]; notes: string[] }> {
  const taken = [await repository.head()];
  const batches: Batch[] = [];
  const notes: string[] = [];
  for (const branch of branches) {
    const tip = await repository.tip(branch);
    const base = tip && (await mergeBase(repository, tip, taken));
    if (!tip || !base) {
      throw new GreenlitError(
        'bad-branch',
        tip ? `${branch} shares no history with HEAD.` : `There is no branch ${branch}.`,
        {
          hint: 'List the branches with `git branch --all`. Fetch a lane that was run in another clone.',
        },
      );
    }
    const commits = await listCommits(repository, [tip, '--not', ...taken]);
    taken.push(tip);
    if (commits.length === 0) notes.push(`${branch} adds no commit.`);
    if (commits.every(({ parents }) => parents.length === 1)) batches.push(...oneForEachTask(commits));
    else {
      notes.push(`${branch} has a merge in it, so it is checked and lands as one change.`);
      batches.push({ change: { base, head: tip }, commits });
    }
  }
  if (batches.length > 0) return { batches, notes };
  throw new GreenlitError('bad-branch', `HEAD already has every commit of ${branches.join(', ')}.`, {
    hint: 'Switch to the branch that the lanes started from.',
  });
}

/** Commits made by hand need not be green one by one, so neighbours among them are judged together. */
function oneForEachTask(commits: Commit[]): Batch[] {
  const byHand = ({ message }: Commit): boolean => readClaim(message).tasks.length === 0;
  const groups: Commit[][] = [];
  for (const [at, commit] of commits.entries()) {
    if (at > 0 && byHand(commit) && byHand(commits[at - 1]!)) groups.at(-1)!.push(commit);
    else groups.push([commit]);
  }
  return groups.map((group) => ({ change: { base: group[0]!.parents[0]!, head: group.at(-1)!.id }, commits: group }));
}

type Source = { path: string; plan: Plan } | undefined;

/** The plan that the lanes were cut from, as the user's checkout has it: a branch does not get to word its own task. */
async function sourceOf({ root }: Repository, batches: Batch[]): Promise<Source> {
  const paths = batches.flatMap(({ commits }) => commits.flatMap(({ message }) => readClaim(message).plan ?? []));
  for (const path of new Set(paths)) {
    if (posix.isAbsolute(path) || path.split('/').includes('..')) continue;
    try {
      return { path, plan: await readPlan(resolve(root, path), { shownAs: path }) };
    } catch (error) {
      if (!(error instanceof GreenlitError)) throw error;
    }
  }
  return undefined;
}

function tasksOf(batches: Batch[], source: Source): Task[] {
  const unclaimed = new Map(source?.plan.tasks.map((task) => [task.id, task]));
  const holders = new Map<string, string>();
  return batches.map(({ change, commits }): Task => {
    const messages = commits.map(({ message }) => withoutTrailers(message));
    const plain = taskFromMessages(change.head.slice(0, 8), change, messages);
    const members = commits
      .map(({ message }) => readClaim(message))
      .flatMap(({ plan, tasks }) => (plan === source?.path ? tasks : []))
      .flatMap((id) => {
        const claimed = unclaimed.get(id);
        unclaimed.delete(id);
        return claimed ?? [];
      });
    const task = members.length > 0 ? joinTasks(members) : plain;
    const before = holders.get(change.base);
    for (const { id } of commits) holders.set(id, task.id);
    return {
      ...task,
      needs: before === undefined ? [] : [{ id: before, reason: 'its commit stands on it' }],
      inHand: { ...plain.inHand!, tasks: members.map(({ id, title }) => ({ id, title })) },
    };
  });
}
