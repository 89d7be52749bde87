import { GreenlitError } from '../model/errors.ts';
import { readDraft } from './dialects/index.ts';
import type { Tick, TickableDraft } from './draft.ts';
import { isManualStep } from './fields/manual.ts';

/** Marks landed tasks as done in a plan's text, in the way of its dialect, and changes no other byte. */
export class Ticker {
  readonly #name: string;
  #sheet?: Sheet;

  constructor(name: string) {
    this.#name = name;
  }

  /** A task that the text does not hold under this id and title is left alone. The last result is not parsed again. */
  tick(text: string, tasks: { id: string; title: string }[]): string {
    if (this.#sheet?.text !== text) this.#sheet = new Sheet(text, draftOf(text, this.#name));
    return this.#sheet.tick(tasks);
  }
}

/** The branch may hold a version that is no plan, which is no reason to fail a landing. */
function draftOf(text: string, name: string): Pick<TickableDraft, 'tasks' | 'ticks'> {
  try {
    return readDraft(text, name);
  } catch (error) {
    if (error instanceof GreenlitError) return { tasks: [], ticks: [] };
    throw error;
  }
}

/** A text, cut so that each place where a tick would go is a piece of its own. */
class Sheet {
  text: string;
  readonly #pieces: string[] = [];
  /** The title of each task that is still open. */
  readonly #open: Map<string, string>;
  readonly #places = new Map<string, { tick: Tick; piece: number; waitsFor: Set<string> }[]>();

  constructor(text: string, { tasks, ticks }: Pick<TickableDraft, 'tasks' | 'ticks'>) {
    this.text = text;
    this.#open = new Map(tasks.filter(({ done }) => !done).map(({ id, title }) => [id, title]));
    for (const id of this.#open.keys()) this.#places.set(id, []);
    const placeOf = offsetMapper(text);
    let end = 0;
    for (const tick of ticks.toSorted((a, b) => a.start - b.start)) {
      const start = placeOf(tick.start);
      this.#pieces.push(text.slice(end, start), text.slice(start, (end = placeOf(tick.end))));
      const waitsFor = new Set(tick.tasks.filter((id) => this.#open.has(id)));
      const place = { tick, piece: this.#pieces.length - 1, waitsFor };
      for (const id of waitsFor) this.#places.get(id)!.push(place);
    }
    this.#pieces.push(text.slice(end));
  }

  tick(tasks: { id: string; title: string }[]): string {
    for (const { id } of tasks.filter((task) => this.#open.get(task.id) === task.title)) {
      for (const { tick, piece, waitsFor } of this.#places.get(id)!) {
        waitsFor.delete(id);
        if (waitsFor.size === 0 && !tick.steps.some(isManualStep)) this.#pieces[piece] = tick.text;
      }
    }
    return (this.text = this.#pieces.join(''));
  }
}

/** Turns rising offsets in the text as it was read into offsets in the text as it was saved. */
function offsetMapper(saved: string): (offset: number) => number {
  let dropped = Number(saved.startsWith('\uFEFF'));
  let next = saved.indexOf('\r\n');
  return (offset) => {
    for (; next >= 0 && next < offset + dropped; next = saved.indexOf('\r\n', next + 2)) dropped += 1;
    return offset + dropped;
  };
}
