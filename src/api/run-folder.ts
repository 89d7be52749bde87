import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { Journal } from '../drivers/embedded/journal.ts';
import { isLocked, takeLock } from '../drivers/embedded/lock.ts';
import { replaceFile } from '../git/replace-file.ts';
import { Repository } from '../git/repository.ts';
import { describeRun } from '../model/describe-run.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Recorded } from '../model/events.ts';
import { RunRecord } from '../model/fold.ts';
import type { Plan } from '../model/plan.ts';
import type { RunStatus } from '../model/status.ts';
import { planKey, wasMoved } from './moved-plan.ts';
import type { Pin } from './pin.ts';

export interface RunSelector {
  cwd?: string;
  /** A run's name. The latest by default. */
  run?: string;
}

/** Where a run keeps its state: in the repository's git dir, out of reach of `git clean`. */
export class RunFolder {
  readonly name: string;
  readonly path: string;
  readonly repository: Repository;

  constructor(repository: Repository, name: string) {
    this.repository = repository;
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

  /** The run of this plan, also after the file has moved, or a new one under a name that no other run or branch has. */
  static async forPlan(repository: Repository, path: string, content: Plan): Promise<RunFolder> {
    const plan = await planKey(repository, path);
    mkdirSync(runsFolder(repository), { recursive: true });
    for (;;) {
      const runs = RunFolder.all(repository);
      const known = runs.find((run) => run.#plan === plan);
      if (known) return known;
      const moved = runs.find((run) =>
        wasMoved(repository, content, { path: run.#plan, plan: () => run.pinned()?.plan }),
      );
      if (moved) {
        replaceFile(moved.#planFile, plan);
        return moved;
      }
      const run = await RunFolder.#unused(repository, plan);
      // The name may have gone to this very plan in the meantime.
      if (!RunFolder.all(repository).some((other) => other.#plan === plan) && run.#claimFor(plan)) return run;
    }
  }

  /** The branch that a run of this plan has, or would get now. */
  static async branchFor(repository: Repository, path: string): Promise<string> {
    const plan = await planKey(repository, path);
    const known = RunFolder.all(repository).find((run) => run.#plan === plan);
    return (known ?? (await RunFolder.#unused(repository, plan))).branch;
  }

  static async #unused(repository: Repository, plan: string): Promise<RunFolder> {
    for (let number = 1; ; number++) {
      const run = new RunFolder(repository, number === 1 ? nameFor(plan) : `${nameFor(plan)}-${number}`);
      if (!existsSync(run.path) && (await repository.refs(`refs/heads/${run.branch}`)).length === 0) return run;
    }
  }

  /** The folder arrives whole, so that neither a crash nor a full disk leaves a name that belongs to no plan. */
  #claimFor(plan: string): boolean {
    const draft = mkdtempSync(`${runsFolder(this.repository)}-draft-`);
    try {
      writeFileSync(join(draft, basename(this.#planFile)), plan);
      renameSync(draft, this.path);
      return true;
    } catch (error) {
      if (['ENOTEMPTY', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
      throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }

  get branch(): string {
    return `greenlit/${this.name}`;
  }

  get store(): string {
    return join(this.path, 'store');
  }

  get live(): boolean {
    return isLocked(join(this.path, 'lock'));
  }

  /** Returns the way to release the lock, or undefined when the run is live. */
  lock(): (() => void) | undefined {
    return takeLock(join(this.path, 'lock'));
  }

  /** Makes this the latest run, and keeps every other process from running it until the result is called. */
  occupy(): () => void {
    const release = this.lock();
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

  events(): Recorded[] {
    return this.#withJournal((journal) => journal.events());
  }

  read(): RunRecord {
    return new RunRecord(this.events());
  }

  describe(record: RunRecord, live: boolean): RunStatus {
    return describeRun(record, { live, locate: (path) => join(this.path, path) });
  }

  pinned(): Pin | undefined {
    return this.#withJournal((journal) => journal.pinned<Pin>());
  }

  #withJournal<Result>(use: (journal: Journal) => Result): Result {
    const journal = this.openJournal();
    try {
      return use(journal);
    } finally {
      journal.close();
    }
  }

  get #plan(): string {
    return readFileSync(this.#planFile, 'utf8');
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
export function nameFor(plan: string): string {
  const stem = basename(plan, extname(plan));
  const telling = /^(tasks|prd)$/i.test(stem) && dirname(plan) !== '.' ? basename(dirname(plan)) : stem;
  const slug = telling.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, '-');
  return [...slug].slice(0, 60).join('').replace(/^-|-$/g, '') || 'plan';
}
