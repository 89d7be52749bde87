import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Checked, GateResult } from '../model/gates.ts';
import type { Task } from '../model/plan.ts';
import type { NamedTest } from '../model/reports.ts';
import type { Change, Red, Work } from '../model/work.ts';
import { type Bench, succeeded } from './bench.ts';
import { type Commands, detectCommands } from './commands.ts';
import { findTests } from './suite.ts';

export class Gates {
  readonly #bench: Bench;
  readonly #store: Store;
  readonly #commands: Commands;

  constructor(options: { bench: Bench; store: Store; config: Config; commands: Commands }) {
    this.#bench = options.bench;
    this.#store = options.store;
    this.#commands = options.commands;
  }

  async commandsFor({ head }: Change): Promise<Commands> {
    return this.#commands.test ? this.#commands : detectCommands(await this.#store.files(head));
  }

  async baseline(commit: string, signal: AbortSignal): Promise<Checked> {
    const checked = await this.suiteAt(commit, signal);
    const [gate] = checked.gates;
    if (gate?.result !== 'fail') return checked;
    throw new GreenlitError('red-baseline', `The tests fail before any task has run. ${gate.detail}`, {
      hint: 'Mend them and commit.',
    });
  }

  async suiteAt(commit: string, signal: AbortSignal): Promise<Checked> {
    const { test: command } = await this.commandsFor({ base: commit, head: commit });
    if (!command) return { gates: [{ name: 'tests', result: 'skipped', detail: 'There is no test command.' }] };
    const result = await this.#bench.run({ commit, command, reuse: 'pass', signal });
    if (succeeded(result)) return { gates: [{ name: 'tests', result: 'pass', log: result.log }] };
    const failed = result.tests.filter(({ status }) => status === 'fail');
    const detail = failed.map(({ file, name, message }) => `${file}: ${name}: ${message}`).join('\n') || result.tail;
    return { gates: [{ name: 'tests', result: 'fail', detail, log: result.log }] };
  }

  async red(_task: Task, red: Red, signal: AbortSignal): Promise<Checked & { tests: NamedTest[] }> {
    if (red.noTest) return { gates: [{ name: 'red', result: 'skipped', detail: red.noTest }], tests: [] };
    const { test: command } = await this.commandsFor(red.change);
    const only = red.tests;
    const result =
      command && (await this.#bench.run({ commit: red.change.head, command, only, reuse: 'none', signal }));
    const tests = result
      ? only.filter((test) => findTests(result.tests, test).some((t) => t.cause === 'behaviour'))
      : [];
    const gate: GateResult =
      tests.length > 0
        ? { name: 'red', result: 'pass' }
        : { name: 'red', result: 'fail', detail: 'No named test failed.' };
    return { gates: [gate], tests };
  }

  green(_task: Task | undefined, work: Work, signal: AbortSignal): Promise<Checked> {
    return this.suiteAt(work.change.head, signal);
  }

  async candidate(_work: Work, candidate: Change, signal: AbortSignal): Promise<Checked> {
    const { gates } = await this.suiteAt(candidate.head, signal);
    return { gates: gates.map((gate) => ({ ...gate, name: 'merge' })) };
  }
}
