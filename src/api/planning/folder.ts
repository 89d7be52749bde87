import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLocked, takeLock } from '../../drivers/embedded/lock.ts';
import type { Repository } from '../../git/repository.ts';
import { digest } from '../../process/digest.ts';
import { endOrphans } from '../../process/orphans.ts';
import { remove } from '../../workspaces/remove.ts';

const parentOf = (repository: Repository): string => join(repository.gitDir, 'greenlit', 'planning');

/** Where the planning of one goal keeps its journal and transcripts. It has no branch, so it is not among the runs. */
export class PlanningFolder {
  readonly name: string;
  readonly path: string;

  private constructor(repository: Repository, name: string) {
    this.name = name;
    this.path = join(parentOf(repository), name);
  }

  static forGoal(repository: Repository, goal: string): PlanningFolder {
    const folder = new PlanningFolder(repository, `plan-${digest(goal)}`);
    mkdirSync(folder.path, { recursive: true });
    return folder;
  }

  static all(repository: Repository): PlanningFolder[] {
    const parent = parentOf(repository);
    return (existsSync(parent) ? readdirSync(parent) : []).map((name) => new PlanningFolder(repository, name));
  }

  get live(): boolean {
    return isLocked(join(this.path, 'lock'));
  }

  /** Present from the first turn until a plan is written. It holds the commit that is being planned for. */
  get unfinishedFile(): string {
    return join(this.path, 'unfinished');
  }

  /** Removes it, unless it is live, or holds turns that the same command would not pay for again. */
  async tidy(force: boolean): Promise<void> {
    const release = this.lock();
    if (!release) return;
    try {
      await endOrphans(this.path);
      if (force || !existsSync(this.unfinishedFile)) await remove(this.path);
    } finally {
      release();
    }
  }

  /** Returns the way to release the lock, or undefined when another process holds it. */
  lock(): (() => void) | undefined {
    return takeLock(join(this.path, 'lock'));
  }
}
