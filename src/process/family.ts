import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatIdentity, type Identity, identify, isAlive, ownProcess, parseIdentities } from './table.ts';
import { processTable, type ProcessRow, signalProcess } from './table.ts';

/** Every descendant inherits this variable, whichever process group it moves to. */
const FAMILY_VARIABLE = 'GREENLIT_PROCESS';

const GRACE_MS = 2000;
const KILL_MS = 1000;
const LONGEST_POLL_MS = 50;

/** A supervised program and all that descends from it. Its folder records them, for whoever must end them. */
export class Family {
  readonly folder: string;
  readonly #mark: string;
  readonly #known = new Set<string>();
  /** An older process is no descendant, so its environment is never read. */
  #notBefore = 0;
  /** Known only while the leader's pid cannot have been reused. */
  #session: number | undefined;

  private constructor(folder: string) {
    this.folder = folder;
    this.#mark = `family-${basename(folder).replace(/^.*\./, '')}`;
  }

  /** The folder's name holds the engine's identity and the mark, so both are on disk before anything starts. */
  static async found(parent: string): Promise<Family> {
    const engine = await ownProcess();
    const name = `${Buffer.from(formatIdentity(engine)).toString('base64url')}.${randomUUID()}`;
    const family = new Family(join(parent, name));
    family.#notBefore = engine.startedAt;
    mkdirSync(family.folder, { recursive: true });
    return family;
  }

  /** The family recorded in this folder, unless its engine is alive to look after it. */
  static async orphaned(folder: string): Promise<Family | undefined> {
    const [engine] = parseIdentities(Buffer.from(basename(folder).split('.')[0]!, 'base64url').toString());
    if (!engine || (await isAlive(engine))) return undefined;
    const family = new Family(folder);
    for (const member of family.#recorded()) family.#known.add(formatIdentity(member));
    return family;
  }

  /** A run inside another run's test keeps the outer mark too. */
  get env(): Record<string, string> {
    return { [FAMILY_VARIABLE]: [process.env[FAMILY_VARIABLE], this.#mark].filter(Boolean).join() };
  }

  /** The name holds the mark, which gives away a descendant that has dropped everything but its output. */
  pipePath(stream: 'stdout' | 'stderr'): string {
    return join(tmpdir(), `greenlit-${this.#mark}.${stream}`);
  }

  /** `leader` has just been started in a session of its own. */
  async adopt(leader: number): Promise<void> {
    this.#session = leader;
    const identity = await identify(leader);
    if (identity) this.#record([identity]);
  }

  /** Records the members while their parents still show whose they are. */
  async takeCensus(): Promise<void> {
    this.#record(this.#members(await processTable()).filter((row) => !this.#known.has(formatIdentity(row))));
  }

  /** Asks first, because Claude Code ends its own children only on SIGTERM. Returns how many there were. */
  async end(): Promise<number> {
    const asked = new Set<string>();
    const deadline = performance.now() + GRACE_MS;
    for (let pause = 2; performance.now() < deadline + KILL_MS; pause = Math.min(pause * 2, LONGEST_POLL_MS)) {
      const members = this.#members(await processTable());
      if (members.length === 0) break;
      for (const member of members) {
        const key = formatIdentity(member);
        if (performance.now() >= deadline) signalProcess(member, 'SIGKILL');
        else if (!asked.has(key)) signalProcess(member, 'SIGTERM');
        this.#known.add(key);
        asked.add(key);
      }
      await sleep(pause);
    }
    return asked.size;
  }

  forget(): void {
    for (const path of [this.pipePath('stdout'), this.pipePath('stderr'), this.folder]) {
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  #members(table: ProcessRow[]): ProcessRow[] {
    const others = table.filter(({ pid }) => pid !== process.pid);
    const live = new Set(table.map(({ pid }) => pid));
    const members = new Set(others.filter((row) => row.session === this.#session || this.#isKnownOrMarked(row)));
    for (const member of members) {
      // A member's session is the family's, unless a stranger leads it.
      const ownsSession = member.session > 1 && (member.session === member.pid || !live.has(member.session));
      for (const row of others) {
        if (row.parent === member.pid || (ownsSession && row.session === member.session)) members.add(row);
      }
    }
    return [...members];
  }

  #isKnownOrMarked(row: ProcessRow): boolean {
    if (this.#known.has(formatIdentity(row))) return true;
    return row.startedAt >= this.#notBefore && row.inheritance().includes(this.#mark);
  }

  #record(members: Identity[]): void {
    const lines = members.map(formatIdentity);
    for (const line of lines) this.#known.add(line);
    if (lines.length > 0) appendFileSync(join(this.folder, 'members'), lines.join(''));
  }

  #recorded(): Identity[] {
    try {
      return parseIdentities(readFileSync(join(this.folder, 'members'), 'utf8'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw error;
    }
  }
}
