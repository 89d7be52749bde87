import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { Plan } from '../model/plan.ts';
import { wordingOf } from './task-wording.ts';

/** A plan's path from the root of whichever worktree holds it, so that every worktree finds the same run. */
export async function planKey(repository: Repository, path: string): Promise<string> {
  if (!isAbsolute(path)) return path;
  const inside = (await repository.worktrees()).map((worktree) => relative(worktree.path, path));
  return inside.filter((each) => !each.startsWith('../')).sort((a, b) => a.length - b.length)[0] ?? path;
}

/** Whether `plan` is the one that was at `before.path`: nothing is there now, and most of its tasks are the same. */
export function wasMoved(
  repository: Repository,
  plan: Plan,
  before: { path: string; plan(): Plan | undefined },
): boolean {
  if (existsSync(resolve(repository.root, before.path))) return false;
  const wordings = new Set(plan.tasks.map(wordingOf));
  const { tasks = [], lane, invocation } = before.plan() ?? {};
  // A lane and an integration have a plan's tasks, and are not that plan.
  if (invocation ?? plan.invocation ?? lane?.name !== plan.lane?.name) return false;
  return tasks.filter((task) => wordings.has(wordingOf(task))).length * 2 > tasks.length;
}
