import type { Store } from '../git/store.ts';
import type { Terms } from '../model/contract.ts';
import { type Checked, failures, type GateResult } from '../model/gates.ts';
import type { Guardrail } from '../model/guardrails.ts';
import type { Bounds } from '../model/lanes.ts';
import type { Task } from '../model/plan.ts';
import type { StepResult } from '../model/steps.ts';
import type { Change, Red, Work } from '../model/work.ts';
import { EXIT_CODE_ONLY, requireGreen, requireSmoke } from './baseline.ts';
import type { Bench, CommandResult } from './bench.ts';
import { commandGates } from './command-gates.ts';
import { type Commands, detectCommands } from './commands.ts';
import { leaveFor } from './integrity/concern.ts';
import { checkIntegrity } from './integrity/index.ts';
import { lostTests } from './integrity/lost-tests.ts';
import { unproved } from './integrity/red-tests.ts';
import { Lab } from './lab.ts';
import { checkRed } from './red.ts';
import { smokeGate } from './smoke.ts';
import { taskCommands } from './task-commands.ts';
import { failingTests, testId } from './test-names.ts';

export interface GatesOptions {
  bench: Bench;
  store: Store;
  /** As configured, or as detected at the commit that the run started from. */
  commands: Commands;
  /** That commit. */
  start: string;
  acceptFailures: boolean;
  /** The text of smoke_test.sh. */
  smoke?: string | undefined;
  guardrails?: Guardrail[];
  planPath: string;
  /** For work that has none of its own, such as the integration fix. */
  bounds?: Bounds | undefined;
  /** The run's folder. */
  folder: string;
}

/** The checks that need no model. */
export class Gates {
  readonly #options: GatesOptions;
  /** The trees that the smoke test has let by. */
  readonly #smoked = new Set<string>();

  constructor(options: GatesOptions) {
    this.#options = options;
  }

  /** In a project with no test command, the first task may bring one. From then on, no change picks its own. */
  async commandsFor({ base, head }: Change): Promise<Commands> {
    const { commands, store } = this.#options;
    if (commands.test !== undefined) return commands;
    const atBase = await detectCommands(await store.files(base));
    const detected = atBase.test === undefined ? await detectCommands(await store.files(head)) : atBase;
    return { ...commands, test: detected.test };
  }

  /** Throws when the commit is red. */
  async baseline(commit: string, signal: AbortSignal): Promise<Checked> {
    const { gates, results } = await this.#commandsAt(commit, signal);
    const [tests, ...others] = gates as [GateResult, ...GateResult[]];
    requireGreen(tests, results.test, this.#options.folder);
    const blind = tests.result === 'pass' && results.test?.runners.length === 0;
    const smoke = await this.#smokeAt(commit, signal);
    if (smoke && !this.#options.acceptFailures) requireSmoke(smoke, this.#options.folder);
    return { gates: [blind ? { ...tests, detail: EXIT_CODE_ONLY } : tests, ...others, ...(smoke ? [smoke] : [])] };
  }

  /** A failure that was accepted at the start blocks nothing until a task has mended it. */
  async smoke({ base, head }: Change, signal: AbortSignal): Promise<Checked> {
    const gate = (await this.#smokeAt(head, signal))!;
    const excused =
      gate.result === 'fail' && this.#options.acceptFailures && (await this.#smokeAt(base, signal))!.result === 'fail';
    if (excused || gate.result === 'pass') this.#smoked.add(await this.#options.store.treeOf(head));
    return {
      gates: [
        excused
          ? { ...gate, result: 'inconclusive', detail: 'It fails without this task too, as accepted at the start.' }
          : gate,
      ],
    };
  }

  /** Has the results ready that a change on this commit will be compared with. */
  async prefetch(commit: string, signal: AbortSignal): Promise<void> {
    await this.#suiteBefore(await this.#lab({ base: commit, head: commit }, signal), commit);
  }

  async suiteAt(commit: string, signal: AbortSignal): Promise<Checked> {
    return { gates: (await this.#commandsAt(commit, signal)).gates };
  }

  async red(task: Task, red: Red, signal: AbortSignal): Promise<StepResult<'checkRed'>> {
    const { gate, tests } = await checkRed(await this.#lab(red.change, signal), task, red);
    return { gates: [gate], tests };
  }

  async green(task: Task | undefined, work: Work, signal: AbortSignal, terms?: Terms): Promise<Checked> {
    const { change } = work;
    const lab = await this.#lab(change, signal);
    const files = await lab.store.changedFiles(change);
    const exam = {
      change,
      accepted: await this.#accepted(lab, change.base),
      touched: new Set(files.map(({ path }) => path)),
    };
    const [{ gates, results }, before] = await Promise.all([
      commandGates(lab, exam),
      this.#suiteBefore(lab, change.base),
    ]);
    const { planPath, guardrails = [] } = this.#options;
    const bounds = task?.bounds ?? this.#options.bounds;
    const evidence = { lab, task, bounds, terms, work, files, before, after: results.test, planPath, guardrails };
    const suitePasses = gates[0]!.result !== 'fail';
    const [integrity, own] = await Promise.all([
      checkIntegrity(evidence, suitePasses),
      suitePasses && task ? taskCommands(lab, task.commands, change.head) : [],
    ]);
    return { ...integrity, gates: [...gates, ...own, ...integrity.gates] };
  }

  /** The work was judged on its own base. Here it must hold on the branch's tip, and hide none of the tests there. */
  async candidate(task: Task | undefined, work: Work, change: Change, signal: AbortSignal): Promise<Checked> {
    const lab = await this.#lab(change, signal);
    const passedBefore = (await lab.store.treeOf(change.head)) === (await lab.store.treeOf(work.change.head));
    const exam = { change, passedBefore, accepted: await this.#accepted(lab, change.base), touched: new Set<string>() };
    const { gates, results } = await commandGates(lab, exam);
    const after = results.test;
    const faults = failures({ gates }).map(({ name, detail }) => `${name}: ${detail}`);
    if (faults.length === 0 && after && change.base !== work.change.base) {
      const [before, files] = await Promise.all([this.#suiteBefore(lab, change.base), lab.store.changedFiles(change)]);
      const lost = lostTests({ before, after, files }).filter((concern) => leaveFor(concern, task, work) === undefined);
      const own = (await lab.reference(work.change.head)).test;
      const proved = work.red?.tests.filter((test) => own && unproved([test], own).length === 0) ?? [];
      faults.push(
        ...lost.map(({ text }) => text),
        ...unproved(proved, after).map((test) => `${testId(test)} does not run.`),
      );
    }
    if (faults.length === 0) faults.push(...(await this.#smokeTogether(work.change, change.base, signal)));
    const tests = gates[0]!;
    if (faults.length === 0) return { gates: [{ ...tests, name: 'merge' }] };
    const detail = `The work passes alone, and fails together with what landed since. Both are now in the workspace.\n${faults.join('\n')}`;
    return { gates: [{ name: 'merge', result: 'fail', log: tests.log, detail }] };
  }

  /** Two tasks that each pass the smoke test may fail it together. */
  async #smokeTogether(own: Change, base: string, signal: AbortSignal): Promise<string[]> {
    const { smoke, store } = this.#options;
    if (smoke === undefined || base === own.base) return [];
    const { commit: head } = await store.apply(own, base);
    if (this.#smoked.has(await store.treeOf(head))) return [];
    return failures(await this.smoke({ base, head }, signal)).map(({ detail }) => `smoke: ${detail}`);
  }

  async #smokeAt(commit: string, signal: AbortSignal): Promise<GateResult | undefined> {
    const { smoke } = this.#options;
    return smoke === undefined
      ? undefined
      : smokeGate(await this.#lab({ base: commit, head: commit }, signal), smoke, commit);
  }

  async #commandsAt(commit: string, signal: AbortSignal): ReturnType<typeof commandGates> {
    const change = { base: commit, head: commit };
    const lab = await this.#lab(change, signal);
    return commandGates(lab, { change, accepted: await this.#accepted(lab, commit), touched: new Set() });
  }

  /** The failures at the run's start that are still there. One that a task has mended may not come back. */
  async #accepted(lab: Lab, base: string): Promise<Set<string>> {
    if (!this.#options.acceptFailures) return new Set();
    const failingAt = async (commit: string): Promise<string[]> =>
      failingTests((await lab.reference(commit)).test).map(testId);
    const atStart = new Set(await failingAt(this.#options.start));
    return new Set((await failingAt(base)).filter((id) => atStart.has(id)));
  }

  async #suiteBefore(lab: Lab, base: string): Promise<CommandResult | undefined> {
    const hadCommand = (await this.commandsFor({ base, head: base })).test !== undefined;
    return hadCommand ? (await lab.reference(base)).test : undefined;
  }

  async #lab(change: Change, signal: AbortSignal): Promise<Lab> {
    const { store, bench } = this.#options;
    return new Lab({ store, bench, signal, commands: await this.commandsFor(change) });
  }
}
