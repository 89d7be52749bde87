/** Remembers the last few answers, so that a long run's memory does not grow with its commits. */
export class Recent<Value> {
  readonly #size: number;
  readonly #values = new Map<string, Promise<Value>>();

  constructor(size: number) {
    this.#size = size;
  }

  get(key: string, find: () => Promise<Value>): Promise<Value> {
    const value = this.#values.get(key) ?? find();
    this.#values.delete(key);
    this.#values.set(key, value);
    if (this.#values.size > this.#size) this.#values.delete(this.#values.keys().next().value!);
    value.catch(() => this.#values.delete(key));
    return value;
  }
}
