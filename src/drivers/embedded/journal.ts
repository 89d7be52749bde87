import Database from 'libsql';
import { GreenlitError } from '../../model/errors.ts';
import type { Recorded, RunEvent } from '../../model/events.ts';

/** Raised only with a migration from every released format. */
const FORMAT = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS pins (epoch INTEGER PRIMARY KEY, body TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS entries (
    seq INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT, body TEXT NOT NULL
  );
  CREATE TABLE IF NOT EXISTS inbox (id INTEGER PRIMARY KEY, channel TEXT NOT NULL, body TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS memos (key TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA user_version = ${FORMAT};
`;

export type Entry =
  /** A step's result or a person's message, in the order that the workflow got it. */
  | { kind: 'completion'; key: string; body: string }
  /** An event from the workflow. Replay must repeat it. */
  | { kind: 'decision'; body: string }
  /** An event from outside the workflow. */
  | { kind: 'note'; body: string };

export interface Message {
  id: number;
  channel: string;
  body: string;
}

/** One run's SQLite file. Each epoch is a journal in the workflow's sense: one pinned input and its history. */
export class Journal {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.#database = new Database(path);
    this.#database.exec('PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL');
    const format = this.#rows<{ user_version: number }>('PRAGMA user_version')[0]!.user_version;
    if (format > FORMAT) {
      throw new GreenlitError('usage', `${path} was written by a newer greenlit.`, { hint: 'Upgrade greenlit.' });
    }
    if (format === 0) this.#database.exec(`PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
  }

  /** What the current epoch pinned. */
  pinned<Pin>(): Pin | undefined {
    const [row] = this.#rows<{ body: string }>('SELECT body FROM pins ORDER BY epoch DESC LIMIT 1');
    return row && (JSON.parse(row.body) as Pin);
  }

  /** `messages` take the place of all that are unread. */
  beginEpoch(pin: unknown, opening: RunEvent, messages: Omit<Message, 'id'>[] = []): void {
    this.#atomically(() => {
      this.#run('DELETE FROM inbox');
      for (const { channel, body } of messages) this.#post(channel, body);
      this.#run('INSERT INTO pins (body) VALUES (?)', JSON.stringify(pin));
      this.#insert(note(opening));
    });
  }

  /** The current epoch's completions and decisions. */
  history(): Exclude<Entry, { kind: 'note' }>[] {
    const current = 'epoch = (SELECT max(epoch) FROM pins)';
    return this.#rows(`SELECT kind, key, body FROM entries WHERE ${current} AND kind != 'note' ORDER BY seq`);
  }

  events(after = 0): Recorded[] {
    return this.#eventRows(after).map(({ seq, at, body }) => ({ seq, at, ...(JSON.parse(body) as RunEvent) }));
  }

  /** The same as a JSON array, and the last one's number. To a reader that only passes them on, parsing is most of the cost. */
  eventsAsJson(after: number): { json: string; seen: number } {
    const rows = this.#eventRows(after);
    const events = rows.map(({ seq, at, body }) => `{"seq":${seq},"at":${at},${body.slice(1)}`);
    return { json: `[${events.join()}]`, seen: rows.at(-1)?.seq ?? after };
  }

  #eventRows(after: number): { seq: number; at: number; body: string }[] {
    return this.#rows(`SELECT seq, at, body FROM entries WHERE seq > ? AND kind != 'completion' ORDER BY seq`, after);
  }

  append(entries: (Entry & { at?: number })[], consumed?: Message): void {
    this.#atomically(() => {
      for (const entry of entries) this.#insert(entry, entry.at);
      if (consumed) this.#run('DELETE FROM inbox WHERE id = ?', consumed.id);
    });
  }

  note(event: RunEvent): void {
    this.#insert(note(event));
  }

  /** Leaves a message for the workflow, in place of any that it has not read on that channel. */
  send(channel: string, body: string): void {
    this.#atomically(() => {
      this.#run('DELETE FROM inbox WHERE channel = ?', channel);
      this.#post(channel, body);
    });
  }

  inbox(): Message[] {
    return this.#rows('SELECT id, channel, body FROM inbox ORDER BY id');
  }

  recall<Value>(key: string): Value | undefined {
    const [row] = this.#rows<{ body: string }>('SELECT body FROM memos WHERE key = ?', key);
    return row && (JSON.parse(row.body) as Value);
  }

  remember(key: string, value: unknown, event?: RunEvent): void {
    this.#atomically(() => {
      this.#run('INSERT OR REPLACE INTO memos VALUES (?, ?)', key, JSON.stringify(value));
      if (event) this.#insert(note(event));
    });
  }

  close(): void {
    this.#database.close();
  }

  #post(channel: string, body: string): void {
    this.#run('INSERT INTO inbox (channel, body) VALUES (?, ?)', channel, body);
  }

  #insert(entry: Entry, at = Date.now()): void {
    const query = 'INSERT INTO entries (epoch, at, kind, key, body) VALUES ((SELECT max(epoch) FROM pins), ?, ?, ?, ?)';
    this.#run(query, at, entry.kind, 'key' in entry ? entry.key : null, entry.body);
  }

  #atomically(write: () => void): void {
    this.#database.exec('BEGIN IMMEDIATE');
    try {
      write();
      this.#database.exec('COMMIT');
    } finally {
      // On a full disk SQLite has rolled back already, and a second try would hide the cause behind its own error.
      if (this.#database.inTransaction) this.#database.exec('ROLLBACK');
    }
  }

  #run(query: string, ...values: unknown[]): void {
    this.#prepared(query).run(values);
  }

  #rows<Row>(query: string, ...values: unknown[]): Row[] {
    return this.#prepared(query).all(values) as Row[];
  }

  #prepared(query: string): Database.Statement {
    if (!this.#statements.has(query)) this.#statements.set(query, this.#database.prepare(query));
    return this.#statements.get(query)!;
  }
}

const note = (event: RunEvent): Entry => ({ kind: 'note', body: JSON.stringify(event) });
