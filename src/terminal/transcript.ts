import { createReadStream, existsSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Line, Screen } from './screen.ts';

const POLL_MS = 200;
/** Sets what agents and tests printed apart from what greenlit says. */
const GUTTER = '  | ';

/** Prints lines and log files in the order given. What follows a growing file waits for it, so that none interleave. */
export class Transcript {
  readonly #screen: Screen;
  readonly #bytesShown = new Map<string, number>();
  readonly #growing = new Set<string>();
  #queue = Promise.resolve();

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  say(lines: Line[]): void {
    this.#queue = this.#queue.then(() => this.#screen.print(lines));
  }

  /** The file of a `turn` is followed until that turn finishes. Of a file named again, only what is new is shown. */
  show(file: string, turn?: string): void {
    if (turn) this.#growing.add(turn);
    this.#queue = this.#queue.then(() => this.#copy(file, turn));
  }

  finish(turn: string): void {
    this.#growing.delete(turn);
  }

  finishAll(): void {
    this.#growing.clear();
  }

  printed(): Promise<void> {
    return this.#queue;
  }

  async #copy(file: string, turn = ''): Promise<void> {
    const decoder = new StringDecoder();
    let start = this.#bytesShown.get(file) ?? 0;
    let midLine = false;
    for (;;) {
      const growing = this.#growing.has(turn);
      for await (const chunk of existsSync(file) ? createReadStream(file, { start }) : []) {
        if (this.#screen.closed.aborted) return;
        start += chunk.length;
        const text = decoder.write(chunk);
        await this.#screen.stream((midLine ? '' : GUTTER) + text.replace(/\n(?!$)/g, `\n${GUTTER}`));
        midLine = !text.endsWith('\n');
      }
      if (!growing) break;
      await sleep(POLL_MS);
    }
    this.#bytesShown.set(file, start);
    if (midLine) this.#screen.print(['']);
  }
}
