/** Tells those who wait on the user that the `run` command has been given again. */
export class Restarts {
  readonly #waiting: (() => void)[] = [];

  next(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  announce(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
