import { type Checked, passed } from '../model/gates.ts';
import type { StepResult, Steps } from '../model/steps.ts';
import type { Change, Work } from '../model/work.ts';
import type { Board } from './board.ts';
import { Scope } from './scope.ts';

/** Candidates under test at once. Each stands on the one before, in the hope that it passes. */
const WINDOW = 3;

export type Landing =
  | { landed: Change; checked: Checked }
  /** The work as merged onto the tip, with markers where it conflicts. */
  | { refused: Change; conflicts: string[]; checked: Checked };

interface Trial {
  scope: Scope;
  /** The commit that the next candidate should stand on. */
  next: Promise<string>;
  verdict: Promise<{ candidate: Change; merged: string; conflicts: string[]; checked: Checked }>;
}

interface Entry {
  task: string;
  work: Work;
  trial?: Trial | undefined;
  resolve(landing: Landing): void;
}

/** The only way onto the branch: a commit lands once the suite has passed on exactly its tree. */
export class MergeQueue {
  readonly #steps: Steps;
  readonly #board: Board;
  readonly #entries: Entry[] = [];
  #draining = false;

  constructor(steps: Steps, board: Board) {
    this.#steps = steps;
    this.#board = board;
  }

  land(task: string, work: Work): Promise<Landing> {
    return new Promise((resolve) => {
      this.#entries.push({ task, work, resolve });
      this.#fillWindow();
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    for (let first = this.#entries[0]; first; first = this.#entries[0]) {
      const { candidate, merged, conflicts, checked } = await first.trial!.verdict;
      if (conflicts.length > 0 || !passed(checked)) {
        this.#entries.shift();
        // A conflict was known at once, so nothing behind was built on it.
        if (conflicts.length === 0) this.#dropTrials();
        first.resolve({ refused: { base: candidate.base, head: merged }, conflicts, checked });
      } else {
        await this.#advance(first, candidate, checked);
      }
      this.#fillWindow();
    }
    this.#draining = false;
  }

  async #advance(entry: Entry, candidate: Change, checked: Checked): Promise<void> {
    const tip = await this.#steps.start('advance', `${entry.task}/advance/${candidate.head}`, candidate);
    if (tip !== candidate.head) {
      this.#board.tip = tip;
      return this.#dropTrials();
    }
    this.#entries.shift();
    const settlement = { state: 'landed', change: candidate } as const;
    for (const gate of checked.gates) this.#steps.emit({ type: 'gate', task: entry.task, gate });
    this.#steps.emit({ type: 'settled', task: entry.task, settlement });
    this.#board.settle(entry.task, settlement);
    entry.resolve({ landed: candidate, checked });
  }

  #dropTrials(): void {
    for (const entry of this.#entries.slice(0, WINDOW)) {
      entry.trial?.scope.close();
      entry.trial = undefined;
    }
  }

  #fillWindow(): void {
    let onto = Promise.resolve(this.#board.tip);
    for (const entry of this.#entries.slice(0, WINDOW)) {
      entry.trial ??= this.#try(entry, onto);
      onto = entry.trial.next;
    }
  }

  #try({ task, work }: Entry, ahead: Promise<string>): Trial {
    const scope = new Scope(this.#steps);
    const proposed = ahead.then(async (onto): Promise<StepResult<'propose'> & { onto: string }> => {
      const key = `${task}/propose/${work.change.head}/${onto}`;
      return { onto, ...(await scope.start('propose', key, { task, work, onto })) };
    });
    const verdict = proposed.then(async ({ onto, commit, merged, conflicts }) => {
      const candidate = { base: onto, head: commit };
      if (conflicts.length > 0) return { candidate, merged, conflicts, checked: conflicted(conflicts) };
      const checked = await scope.start('checkCandidate', `${task}/merge/${commit}`, { task, work, candidate });
      return { candidate, merged, conflicts, checked };
    });
    return { scope, verdict, next: proposed.then(({ onto, commit, conflicts }) => (conflicts.length ? onto : commit)) };
  }
}

export function conflicted(files: string[]): Checked {
  const detail = `This work conflicts with work that landed first, in: ${files.join(', ')}. Both are merged in the workspace, with markers where they collide. Resolve them so that both keep working.`;
  return { gates: [{ name: 'merge', result: 'fail', detail }] };
}
