import type { Launcher } from '../../process/supervisor.ts';
import type { Connection } from '../connection.ts';

/** Values travel as the database's own text, so that no decimal passes through a float. */
export interface Rows {
  columns: string[];
  rows: (string | null)[][];
}

export type Outcome = Rows | { error: string };

export interface Access {
  connection: Connection;
  supervisor: Launcher;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Engine {
  title: string;
  /** Runs each query read-only, and stops it at the time-out. Throws `Unreachable` when there is no connection. */
  read(queries: string[], access: Access): Promise<Outcome[]>;
  /** Gives each column of each table as (schema or '', table, column, type). */
  columnsQuery: string;
  identifier(name: string): string;
  literal(text: string): string;
  /** Lets the engine's own client programs connect with no secret among their arguments. */
  env(connection: Connection): Record<string, string>;
  /** Writes the database to $GREENLIT_BACKUP. */
  backup: string[];
  restore(connection: Connection, file: string): string;
}

/** One more is fetched, to tell that there were too many. */
export const MAX_ROWS = 50_000;

export const timedOut = (ms: number): Outcome => ({ error: `The query was stopped after ${ms / 1000} s.` });

export const quoted = (text: string, mark: string): string => mark + text.replaceAll(mark, mark + mark) + mark;

/** A refused connection to a name with several addresses has a code and no message. */
export const reasonOf = (error: unknown): string =>
  (error as Error).message || String((error as { code: string }).code);
