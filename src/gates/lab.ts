import type { Store } from '../git/store.ts';
import type { NamedTest } from '../model/reports.ts';
import { type Bench, type CommandResult, inOrder, type Trial, type TrialResult } from './bench.ts';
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
    if (inOrder(this.commands).length === 0) return {};
    return this.#bench.run({ ...how, commit, commands: this.commands, signal: this.#signal });
  }

  /** How things stood at a commit that is only there to compare with. */
  reference(commit: string): Promise<TrialResult> {
    if (!this.#known.has(commit)) this.#known.set(commit, this.run(commit, { reuse: 'any' }));
    return this.#known.get(commit)!;
  }

  /** Runs commands of a task's own, after the build. `live` ones depend on more than the files, so they run anew and alone. */
  async tryCommands(commit: string, commands: string[], live = false): Promise<CommandResult[]> {
    const others = Object.fromEntries(commands.map((command, at) => [`run-${at + 1}`, command]));
    const trial = { commit, commands: { build: this.commands.build, others }, signal: this.#signal };
    const results = await this.#bench.run({ ...trial, reuse: live ? 'none' : 'pass', alone: live, live });
    return Object.keys(others).map((name) => results[name]!);
  }

  /** Runs the tests alone, as an experiment. There must be a test command. */
  async tryTests(commit: string, only?: NamedTest[], alone = false): Promise<CommandResult> {
    const { build, test } = this.commands;
    const trial = { commit, commands: { build, test }, only, alone, signal: this.#signal };
    return (await this.#bench.run({ ...trial, reuse: alone ? 'none' : 'pass' })).test!;
  }
}
