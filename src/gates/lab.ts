import type { Store } from '../git/store.ts';
import type { NamedTest } from '../model/reports.ts';
import type { Bench, CommandResult, Trial, TrialResult } from './bench.ts';
import type { Commands } from './commands.ts';

/** What one check has to work with: the repository, and the commands that apply to the change in hand. */
export class Lab {
  readonly store: Store;
  readonly commands: Commands;
  readonly #bench: Bench;
  readonly #signal: AbortSignal;
  readonly #known = new Map<string, Promise<TrialResult>>();

  constructor(parts: { store: Store; bench: Bench; commands: Commands; signal: AbortSignal }) {
    this.store = parts.store;
    this.commands = parts.commands;
    this.#bench = parts.bench;
    this.#signal = parts.signal;
  }

  /** Runs every command. */
  async run(commit: string, how: Pick<Trial, 'reuse' | 'alone'>): Promise<TrialResult> {
    if (Object.values(this.commands).every((command) => command === undefined)) return {};
    return this.#bench.run({ ...how, commit, commands: this.commands, signal: this.#signal });
  }

  /** How things stood at a commit that is only there to compare with. */
  reference(commit: string): Promise<TrialResult> {
    if (!this.#known.has(commit)) this.#known.set(commit, this.run(commit, { reuse: 'any' }));
    return this.#known.get(commit)!;
  }

  /** Runs the tests alone, as an experiment. There must be a test command. */
  async tryTests(commit: string, only?: NamedTest[], alone = false): Promise<CommandResult> {
    const { build, test } = this.commands;
    const trial = { commit, commands: { build, test }, only, alone, signal: this.#signal };
    return (await this.#bench.run({ ...trial, reuse: alone ? 'none' : 'pass' })).test!;
  }
}
