import type { Database } from '../../data/database.ts';
import { commandNames, migrationMatcher } from '../../data/tags.ts';
import type { Change, Work } from '../../model/work.ts';
import { digest } from '../../process/digest.ts';
import type { Ledger, StepContext } from '../context.ts';

export interface Migration {
  path: string;
  digest: string;
  added: boolean;
}

/** The last time that a file was given to the apply command. `started` is on disk before the command begins. */
interface Application extends Migration {
  by: string;
  state: 'started' | 'ran' | 'failed';
  failure?: { command: string; output: string };
}

/** A user may restore the database between one try at a task and the next. */
export const tryOf = ({ attempt, revivals }: Work): string => `${attempt}.${revivals}`;

/** Migration tools know such a file by its name, and would not run an edit to it. */
const RUNS_ONCE = /(^|\/)v?\d[^/]*(\/[^/]+)?$|(?<!schema|structure)\.sql$/i;

export async function migrationsIn({ store, config }: StepContext, change: Change): Promise<Migration[]> {
  const isMigration = migrationMatcher(config.database);
  const files = (await store.changedFiles(change)).filter(
    ({ path, status }) => status !== 'deleted' && isMigration(path),
  );
  const migrations: Migration[] = [];
  for (const { path, status } of files)
    migrations.push({ path, added: status === 'added', digest: digest(await store.read(change.head, path)) });
  return migrations.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
}

/** What has been applied to the database, as one try at one task sees it. It outlives crashes and journals. */
export class History {
  readonly #ledger: Ledger;
  readonly #database: Database;
  readonly #by: string;

  constructor(ledger: Ledger, database: Database, work: Work) {
    this.#ledger = ledger;
    this.#database = database;
    this.#by = tryOf(work);
  }

  own(): Application[] {
    return this.#all().filter(({ by }) => by === this.#by);
  }

  /** Those of which only the user can say whether they are in the database. */
  doubts(migrations: Migration[]): Application[] {
    return this.#all().filter(
      ({ path, digest: was, by, state }) =>
        (by === this.#by && state === 'started') ||
        (by !== this.#by && migrations.some((now) => now.path === path && (now.added || now.digest === was))),
    );
  }

  /** Those that have run, and that the work no longer holds as they were. */
  rewritten(migrations: Migration[]): Application[] {
    return this.own()
      .filter(({ path, added, state }) => state === 'ran' && added && RUNS_ONCE.test(path))
      .filter(({ path }) => !commandNames(this.#database.config, path))
      .filter((ran) => !migrations.some((now) => now.path === ran.path && now.digest === ran.digest));
  }

  /** The record of exactly this content. */
  of({ path, digest: now }: Migration): Application | undefined {
    return this.own().find((each) => each.path === path && each.digest === now);
  }

  record(migrations: Migration[], outcome: Pick<Application, 'state' | 'failure'> | undefined): void {
    const others = this.#all().filter(({ path }) => !migrations.some((each) => each.path === path));
    const entries = outcome
      ? migrations.map(({ path, digest: now, added }) => ({ path, digest: now, added, ...outcome, by: this.#by }))
      : [];
    this.#ledger.remember(this.#key, [...others, ...entries]);
  }

  #all(): Application[] {
    return this.#ledger.recall<Application[]>(this.#key) ?? [];
  }

  get #key(): string {
    return `data/${this.#database.identity}/applied`;
  }
}
