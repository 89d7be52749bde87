import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { Journal } from '../drivers/embedded/journal.ts';
import { isLocked, takeLock } from '../drivers/embedded/lock.ts';
import { Repository } from '../git/repository.ts';
import { describeRun } from '../model/describe-run.ts';
import { GreenlitError } from '../model/errors.ts';
import type { RunRecord } from '../model/fold.ts';
import { taskFolder } from '../model/paths.ts';
import type { RunStatus } from '../model/status.ts';

export interface RunSelector {
  cwd?: string;
  /** A run's name. The latest by default. */
  run?: string;
}

/** Where a run keeps its state: in the repository's git dir, out of reach of `git clean`. */
export class RunFolder {
  readonly name: string;
  readonly path: string;

  constructor(repository: Repository, name: string) {
    this.name = name;
    this.path = join(runsFolder(repository), name);
  }

  /** Latest first. */
  static all(repository: Repository): RunFolder[] {
    const folder = runsFolder(repository);
    return (existsSync(folder) ? readdirSync(folder) : [])
      .map((name) => new RunFolder(repository, name))
      .filter((run) => existsSync(run.#planFile))
      .map((run) => ({ run, used: statSync(run.#planFile).mtimeMs }))
      .sort((a, b) => b.used - a.used)
      .map(({ run }) => run);
  }

  static async select({ cwd = process.cwd(), run }: RunSelector): Promise<RunFolder> {
    const runs = RunFolder.all(await Repository.open(cwd)).filter((each) => existsSync(each.#journalFile));
    const found = runs.find(({ name }) => run === undefined || name === run);
    if (found) return found;
    if (runs.length === 0) {
      throw new GreenlitError('no-run', 'This repository has no run yet.', { hint: 'Start one: greenlit run <plan>' });
    }
    const hint = `Its runs are: ${runs.map(({ name }) => name).join(', ')}`;
    throw new GreenlitError('no-run', `This repository has no run named "${run}".`, { hint });
  }

  /** The run of this plan, or a new one under a name that no other run or branch has. */
  static async forPlan(repository: Repository, plan: string): Promise<RunFolder> {
    mkdirSync(runsFolder(repository), { recursive: true });
    for (let number = 1; ; number++) {
      const known = RunFolder.all(repository).find((run) => readFileSync(run.#planFile, 'utf8') === plan);
      if (known) return known;
      const run = new RunFolder(repository, number === 1 ? nameFor(plan) : `${nameFor(plan)}-${number}`);
      if (await repository.tip(`refs/heads/${run.branch}`)) continue;
      mkdirSync(run.path, { recursive: true });
      try {
        writeFileSync(run.#planFile, plan, { flag: 'wx' });
        return run;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }

  get branch(): string {
    return `greenlit/${this.name}`;
  }

  get live(): boolean {
    return isLocked(join(this.path, 'lock'));
  }

  /** Makes this the latest run, and keeps every other process from running it until the result is called. */
  occupy(): () => void {
    const release = takeLock(join(this.path, 'lock'));
    if (!release) {
      throw new GreenlitError('already-running', `This plan is already running, as "${this.name}".`, {
        hint: 'Follow it with `greenlit status`, or end it with `greenlit stop`.',
      });
    }
    utimesSync(this.#planFile, new Date(), new Date());
    return release;
  }

  openJournal(): Journal {
    return new Journal(this.#journalFile);
  }

  describe(record: RunRecord, live: boolean): RunStatus {
    return describeRun(record, { live, evidenceFolder: (task) => join(this.path, taskFolder(task)) });
  }

  get #planFile(): string {
    return join(this.path, 'plan-path');
  }

  get #journalFile(): string {
    return join(this.path, 'journal.db');
  }
}

const runsFolder = (repository: Repository): string => join(repository.gitDir, 'greenlit', 'runs');

/** Some tools give every plan the same file name, and its folder says what it is about. */
function nameFor(plan: string): string {
  const stem = basename(plan, extname(plan));
  const telling = /^(tasks|prd)$/i.test(stem) && dirname(plan) !== '.' ? basename(dirname(plan)) : stem;
  const slug = telling.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, '-');
  return [...slug].slice(0, 60).join('').replace(/^-|-$/g, '') || 'plan';
}
