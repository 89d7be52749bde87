import { stripVTControlCharacters } from 'node:util';

const COLOURS = { strong: 1, quiet: 2, bad: 31, good: 32, caution: 33, command: 36 };

export type Tone = keyof typeof COLOURS;
/** Wording holds no control codes of its own, so that the screen can remove every one that it is given. */
export type Line = string | { tone: Tone; text: string };

/** Characters that move the cursor, start an escape sequence or reorder what is shown. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

export const plain = (text: string): string => stripVTControlCharacters(text).replace(UNSAFE, '');

/** Gives lines that fit this much room. */
type Draw = (columns: number, rows: number) => Line[];

const ERASE_DOWN = '\r\x1b[J';

/** All that greenlit prints goes through one of these. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  readonly #coloured: boolean;
  readonly #closed = new AbortController();
  #held: string[] | undefined;
  #draw: Draw | undefined;
  #footer = '';

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
    // A reader that went away, such as `head` or a closed terminal, is no reason to end a run.
    stream.on('error', (error) => this.#closed.abort(error));
  }

  /** Aborts, with the error, once nothing more can be written. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** Whether it is a terminal that can redraw. */
  get isLive(): boolean {
    return Boolean(this.#stream.isTTY) && process.env.TERM !== 'dumb' && !process.env.CI;
  }

  /** A terminal that does not know its size says zero. */
  get columns(): number {
    return this.#stream.columns || 80;
  }

  /** Draws lines that stay below all that is printed, in place of the last such. */
  setFooter(draw: Draw | undefined): void {
    this.#draw = draw;
    if (!this.#held) this.#emit('');
  }

  print(lines: Line[]): void {
    this.#write(lines.map((line) => `${this.#render(line)}\n`).join(''));
  }

  /** Prints text that need not end a line, and waits for a slow reader. */
  async stream(text: string): Promise<void> {
    this.#write(plain(text));
    await this.drained();
  }

  json(value: unknown, indent?: number): void {
    const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.#write(`${JSON.stringify(value, undefined, indent).replace(UNSAFE, escape)}\n`);
  }

  /** Keeps output back until the returned function is called. */
  hold(): () => void {
    const held: string[] = (this.#held = []);
    this.#emit('');
    return () => {
      this.#held = undefined;
      this.#write(held.join(''));
    };
  }

  drained(): Promise<void> {
    if (this.closed.aborted) return Promise.resolve();
    // A failed write calls back before it emits its error.
    return new Promise((resolve) => this.#stream.write('', () => setImmediate(resolve)));
  }

  #render(line: Line): string {
    if (typeof line === 'string') return plain(line);
    return this.#coloured ? `\x1b[${COLOURS[line.tone]}m${plain(line.text)}\x1b[0m` : plain(line.text);
  }

  #write(text: string): void {
    if (this.#held) this.#held.push(text);
    else if (text) this.#emit(text);
  }

  // The cursor rests at the footer's top, so erasing it needs no count of lines, which a resize would make wrong.
  // It never fills the screen: tmux takes an erase from the top row for a clear, and copies the screen to its history.
  #emit(text: string): void {
    const lines =
      (this.#held ? undefined : this.#draw?.(this.columns - 1, Math.max(1, (this.#stream.rows || 24) - 3))) ?? [];
    const footer =
      lines.length > 0 ? `${lines.map((line) => `${this.#render(line)}\n`).join('')}\x1b[${lines.length}A` : '';
    if (text === '' && footer === this.#footer) return;
    if (!this.closed.aborted) this.#stream.write(`${this.#footer && ERASE_DOWN}${text}${footer}`);
    this.#footer = footer;
  }
}

export const stdout = new Screen(process.stdout);
export const stderr = new Screen(process.stderr);
