export interface Ticket {
  granted: Promise<void>;
  /** Gives the slot back, or leaves the line. Safe to call twice. */
  release(): void;
}

interface Waiter {
  priority: number;
  grant(): void;
}

/** A semaphore that serves the highest priority first, and equals in order of arrival. */
export class Slots {
  #size: number;
  #taken = 0;
  readonly #line: Waiter[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  get full(): boolean {
    return this.#taken >= this.#size;
  }

  resize(size: number): void {
    this.#size = size;
    this.#serve();
  }

  request(priority: number): Ticket {
    let state: 'waiting' | 'held' | 'released' = 'waiting';
    let resolve!: () => void;
    const granted = new Promise<void>((done) => (resolve = done));
    const waiter: Waiter = {
      priority,
      grant() {
        state = 'held';
        resolve();
      },
    };
    this.#line.splice(this.#line.findLastIndex((other) => other.priority >= priority) + 1, 0, waiter);
    this.#serve();
    return {
      granted,
      release: () => {
        if (state === 'held') this.#taken -= 1;
        if (state === 'waiting') this.#line.splice(this.#line.indexOf(waiter), 1);
        state = 'released';
        this.#serve();
      },
    };
  }

  #serve(): void {
    for (; this.#taken < this.#size && this.#line.length > 0; this.#taken += 1) this.#line.shift()!.grant();
  }
}
