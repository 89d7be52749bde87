/** Lets a limited number of commands run at once, in order of arrival. One may ask to run with no other. */
export class Turnstile {
  readonly #size: number;
  #free: number;
  readonly #line: { weight: number; enter(): void }[] = [];

  constructor(size: number) {
    this.#size = size;
    this.#free = size;
  }

  async pass<T>(alone: boolean, work: () => Promise<T>): Promise<T> {
    const weight = alone ? this.#size : 1;
    await new Promise<void>((enter) => {
      this.#line.push({ weight, enter });
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#free += weight;
      this.#admit();
    }
  }

  #admit(): void {
    for (let next = this.#line[0]; next && next.weight <= this.#free; next = this.#line[0]) {
      this.#line.shift();
      this.#free -= next.weight;
      next.enter();
    }
  }
}
