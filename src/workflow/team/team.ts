import type { Touchpoint } from '../../model/contract.ts';
import { isFinished, type RunInput } from '../../model/run-input.ts';
import type { Author, Stage } from '../../model/work.ts';
import type { Board } from '../board.ts';
import type { Unit } from '../unit.ts';

const BEFORE_GREEN: (Stage | undefined)[] = [undefined, 'pre-flight', 'red', 'red-check'];

/** What coders under one contract wait on each other for. */
export class Team {
  /** Who wrote each task that has landed, so that later findings can go back to that conversation. */
  readonly authors = new Map<string, Author>();
  readonly #board: Board;
  readonly #touchpoints: Touchpoint[];
  /** Not cleanly RED yet. Those among them whose needs have landed are the group. */
  readonly #behind = new Set<string>();
  readonly #landing = new Set<string>();
  readonly #waiting: (() => void)[] = [];

  constructor(board: Board, { tasks }: RunInput, touchpoints: Touchpoint[]) {
    this.#board = board;
    this.#touchpoints = touchpoints;
    for (const { id, settled, work, author } of tasks) {
      if (!settled && BEFORE_GREEN.includes(work?.stage)) this.#behind.add(id);
      if (author) this.authors.set(id, author);
    }
  }

  /** The group no longer waits for this coder: it is RED, has ended, or waits for the user. */
  leave(id: string): void {
    this.#behind.delete(id);
    this.wake();
  }

  wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** The barrier before GREEN. A coder holds no slot at it, so the rest can always get there. */
  async allRed(unit: Unit): Promise<void> {
    this.leave(unit.id);
    const open = (): boolean => ![...this.#behind].some((id) => this.#board.needsLanded(id));
    if (open()) return;
    unit.stepAside();
    while (!open()) await this.#change();
    await unit.enterFlight();
  }

  /** The touchpoints of which this coder is the later one, because the other's work is on the branch. */
  due(id: string): Touchpoint[] {
    const landed = (task: string): boolean => task === id || isFinished(this.#board.settlementOf(task));
    return this.#touchpoints.filter(({ tasks }) => tasks.includes(id) && tasks.every(landed));
  }

  /** Two coders of one touchpoint never land side by side, or neither would know that it is the later. */
  async inTurn<Result>(id: string, land: () => Promise<Result>): Promise<Result> {
    const partners = this.#touchpoints.flatMap(({ tasks }) => (tasks.includes(id) ? tasks : []));
    while (partners.some((partner) => this.#landing.has(partner))) await this.#change();
    this.#landing.add(id);
    const result = await land();
    this.#landing.delete(id);
    this.wake();
    return result;
  }

  #change(): Promise<void> {
    return new Promise((wake) => this.#waiting.push(wake));
  }
}
