import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseConfig } from '../model/database.ts';
import { shellWords } from '../model/shell.ts';
import { digest } from '../process/digest.ts';
import type { Launcher } from '../process/supervisor.ts';
import { createMask } from '../secrets/mask.ts';
import { type Connection, readConnection, Unreachable } from './connection.ts';
import { type Engine, MAX_ROWS, type Outcome } from './engines/engine.ts';
import { mysql } from './engines/mysql.ts';
import { postgres } from './engines/postgres.ts';
import { sqlite } from './engines/sqlite.ts';
import { isQuery } from './sql-text.ts';

const ENGINES = { sqlite, postgres, mysql };
const TAIL_LINES = 30;

/** By the table's name. `sql` is that name as a query writes it. */
export type Schema = Map<string, { sql: string; columns: { name: string; type: string }[] }>;
export type Counts = Record<string, string>;

export interface DatabaseOptions {
  config: DatabaseConfig;
  root: string;
  supervisor: Launcher;
  /** For commands that run an agent's code. It may write this SQLite file, and no other file of the user's. */
  contained(file: string | undefined): Launcher;
  commandTimeoutMs: number;
}

export interface Ran {
  /** Null when it was cut short. */
  exitCode: number | null;
  output: string;
}

/** The database that the config names. Any method may throw `Unreachable`, and none gives the connection away. */
export class Database {
  readonly config: DatabaseConfig;
  readonly #options: DatabaseOptions;

  constructor(options: DatabaseOptions) {
    this.config = options.config;
    this.#options = options;
  }

  get engine(): Engine {
    return ENGINES[this.#connection.engine];
  }

  /** Stays the same when the password changes. */
  get identity(): string {
    const { host, port, database } = this.#connection;
    return digest([host, port, database]);
  }

  /** What a command needs in order to connect. */
  get env(): Record<string, string> {
    const connection = this.#connection;
    const { variable } = this.config;
    const env = {
      ...this.engine.env(connection),
      GREENLIT_DATABASE: connection.address,
      ...(variable && { [variable]: connection.written }),
    };
    return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== ''));
  }

  async read(queries: string[], signal: AbortSignal): Promise<Outcome[]> {
    const access = {
      connection: this.#connection,
      supervisor: this.#options.supervisor,
      timeoutMs: this.config.queryTimeoutMs,
      signal,
    };
    const allowed = queries.filter(isQuery);
    if (queries.length === 0) return [];
    const outcomes = await this.engine.read(allowed, access).catch((error: unknown) => {
      throw error instanceof Unreachable ? new Unreachable(this.#mask(error.message)) : error;
    });
    return queries.map((sql) => {
      const outcome = isQuery(sql) ? outcomes.shift()! : { error: 'Only a query may run.' };
      if ('error' in outcome) return { error: this.#mask(outcome.error) };
      return outcome.rows.length > MAX_ROWS ? { error: `It gives more than ${MAX_ROWS} rows.` } : outcome;
    });
  }

  async schema(signal: AbortSignal): Promise<Schema> {
    const outcome = (await this.read([this.engine.columnsQuery], signal))[0]!;
    if ('error' in outcome) throw new Unreachable(outcome.error);
    const schema: Schema = new Map();
    for (const [space, table, name, type] of outcome.rows as string[][]) {
      const path = [space!, table!].filter(Boolean);
      const key = path.join('.');
      if (!schema.has(key)) schema.set(key, { sql: path.map(this.engine.identifier).join('.'), columns: [] });
      schema.get(key)!.columns.push({ name: name!, type: type! });
    }
    return schema;
  }

  async counts(signal: AbortSignal): Promise<Counts> {
    const tables = [...(await this.schema(signal))];
    const outcomes = await this.read(
      tables.map(([, { sql }]) => `SELECT count(*) FROM ${sql}`),
      signal,
    );
    return Object.fromEntries(
      outcomes.map((each, at) => [tables[at]![0], 'rows' in each ? each.rows[0]![0]! : 'uncounted']),
    );
  }

  /** Returns the command that puts it back. */
  async backUp(file: string, signal: AbortSignal): Promise<string> {
    const { backup, restore } = this.config;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    rmSync(file, { recursive: true, force: true });
    const command = backup ? ['sh', '-c', backup] : this.engine.backup;
    const { supervisor, root } = this.#options;
    const { exitCode, output } = await this.#run(supervisor, command, root, { GREENLIT_BACKUP: file }, signal);
    if (exitCode !== 0)
      throw new Unreachable(
        `The backup failed. Mend it, or give your own command as database.backup.\n${output}`.trim(),
      );
    return restore
      ? `(export GREENLIT_BACKUP=${shellWords(file)}; ${restore})`
      : this.engine.restore(this.#connection, file);
  }

  apply(folder: string, env: Record<string, string>, signal: AbortSignal): Promise<Ran> {
    const { engine, address } = this.#connection;
    const launcher = this.#options.contained(engine === 'sqlite' ? address : undefined);
    return this.#run(launcher, ['sh', '-c', this.config.apply!], folder, env, signal);
  }

  async #run(
    launcher: Launcher,
    command: string[],
    cwd: string,
    env: Record<string, string>,
    signal: AbortSignal,
  ): Promise<Ran> {
    const lines: string[] = [];
    const { exitCode } = await launcher.run({
      command,
      cwd,
      env: { ...env, ...this.env },
      timeoutMs: this.#options.commandTimeoutMs,
      signal,
      onLine: (line) => void (lines.push(line) > TAIL_LINES && lines.shift()),
    });
    return { exitCode, output: this.#mask(lines.join('\n')) };
  }

  get #connection(): Connection {
    return readConnection(this.config, this.#options.root);
  }

  #mask(text: string): string {
    const { address, written, password } = this.#connection;
    return createMask([address, written, password, encodeURIComponent(password)].filter(Boolean))(text);
  }
}
