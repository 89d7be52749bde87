/** Recent reviews that count. */
const WINDOW = 8;

/** How far ahead of the reviews writers may run. Work built on what is then rejected has to be merged and tested again. */
export class EarlyStarts {
  readonly #most: number;
  readonly #rejected: boolean[] = [];

  constructor(most: number) {
    this.#most = most;
  }

  /** The full depth until more than half of the recent reviews reject, then one less for each further rejection. */
  get depth(): number {
    const excess = this.#rejected.filter(Boolean).length - WINDOW / 2;
    return Math.max(0, this.#most - Math.max(0, excess));
  }

  reviewed(rejected: boolean): void {
    if (this.#rejected.push(rejected) > WINDOW) this.#rejected.shift();
  }
}
