import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Recorded } from '../model/events.ts';
import type { RunRecord } from '../model/fold.ts';
import type { Line, Screen } from './screen.ts';
import { type Activity, board, progressOf } from './wording/board.ts';
import { activity, story } from './wording/story.ts';

const REDRAW_MS = 200;
const MAX_ROWS = 30;
const TAIL_BYTES = 2048;

type TurnStarted = Extract<Recorded, { type: 'turn-started' }>;

/** Keeps a board of the run at the foot of a terminal. What is worth keeping scrolls by above it. */
export class LiveBoard {
  readonly #screen: Screen;
  readonly #began = new Map<string, number>();
  readonly #turns = new Map<string, TurnStarted>();
  #timer: NodeJS.Timeout | undefined;
  #lastEventAt = 0;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  follow(event: Recorded, record: RunRecord, folder: string): void {
    this.#lastEventAt = event.at;
    if (event.type === 'started') this.#open(record, folder);
    if (event.type === 'ended') return this.close();
    if (event.type === 'turn-started') this.#turns.set(event.turn, event);
    if (event.type === 'turn-ended') this.#turns.delete(event.turn);
    const begins = event.type === 'work' || event.type === 'turn-started';
    if (begins && !this.#began.has(event.task)) this.#began.set(event.task, record.elapsedMs);
    const routine =
      event.type === 'turn-started' ||
      (event.type === 'gate' && event.gate.result === 'pass' && !event.gate.flaky && !event.gate.detail);
    if (!routine) this.#screen.print(story(event, record, this.#screen.columns));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#screen.setFooter(undefined);
  }

  #open(record: RunRecord, folder: string): void {
    const start = { at: record.elapsedMs, progress: progressOf(record) };
    const activityOf = (id: string): Activity | undefined => {
      const since = this.#began.get(id);
      if (since === undefined) return undefined;
      return {
        since,
        // Read only for the rows that are drawn.
        get actions() {
          return turnsOf(id).map(({ role, phase, log }) => {
            const latest = lastLine(join(folder, log));
            return latest ? `${role}: ${latest}` : activity(role, phase);
          });
        },
      };
    };
    const turnsOf = (id: string): TurnStarted[] => [...this.#turns.values()].filter(({ task }) => task === id);
    const draw = (columns: number, rows: number): Line[] => {
      const now = record.elapsedMs + Date.now() - this.#lastEventAt;
      return board({ record, activity: activityOf, now, start, columns, rows: Math.min(MAX_ROWS, rows) });
    };
    this.#timer = setInterval(() => this.#screen.setFooter(draw), REDRAW_MS).unref();
  }
}

/** Empty while the log is not there yet. */
function lastLine(path: string): string {
  try {
    const descriptor = openSync(path, 'r');
    const bytes = Buffer.alloc(TAIL_BYTES);
    const read = readSync(descriptor, bytes, 0, TAIL_BYTES, Math.max(0, fstatSync(descriptor).size - TAIL_BYTES));
    closeSync(descriptor);
    return bytes.toString('utf8', 0, read).trimEnd().split('\n').at(-1)!;
  } catch {
    return '';
  }
}
