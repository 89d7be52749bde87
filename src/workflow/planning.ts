import type { Answer } from '../model/work.ts';
import type { RunInput } from '../model/run-input.ts';
import type { Steps } from '../model/steps.ts';
import type { Board } from './board.ts';
import type { Unit } from './unit.ts';

/** The planner's one look at a plan that declares no order. It runs while the first task is being written. */
export class Planning {
  /** The task that need not wait for the planner. */
  readonly first: string | undefined;
  readonly #steps: Steps;
  readonly #board: Board;
  readonly #input: RunInput;
  #consulting: Promise<void> | undefined;
  #doubt: { question: string; tasks: Set<string> } | undefined;
  #answer: Answer | undefined;
  #asker: Unit | undefined;
  readonly #waiting: (() => void)[] = [];

  constructor(steps: Steps, board: Board, input: RunInput) {
    this.#steps = steps;
    this.#board = board;
    this.#input = input;
    this.first = input.tasks.find(({ id, settled }) => !settled && board.needsLanded(id))?.id;
  }

  begin(): void {
    if (this.#input.planner) this.#consulting = this.#consult();
  }

  async consulted(): Promise<void> {
    await this.#consulting;
  }

  /** Waits for the planner, and for the user where it doubts this task. Returns the answers that the task must follow. */
  async clear(unit: Unit): Promise<Answer[]> {
    if (this.#consulting) {
      unit.stepAside();
      await this.#consulting;
    }
    if (!this.#doubt?.tasks.has(unit.id)) return [];
    // The questions go out as one batch, from the first task that needs them. If that one is lost, the next asks.
    while (!this.#answer && this.#asker?.steps.closed === false) {
      unit.stepAside();
      unit.run.team?.leave(unit.id);
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    if (!this.#answer && !unit.steps.closed) {
      const { question } = this.#doubt;
      this.#asker = unit;
      this.#answer = { question, answer: await unit.ask(question) };
      this.#steps.emit({ type: 'plan-answered', answer: this.#answer });
      this.wake();
    }
    return this.#answer ? [this.#answer] : [];
  }

  /** Waits as `clear` does, and adds what is new to the answers of a unit that has begun. */
  async tell(unit: Unit): Promise<void> {
    const heard = new Set(unit.work.answers.map(({ question }) => question));
    const news = (await this.clear(unit)).filter(({ question }) => !heard.has(question));
    if (news.length > 0) unit.save({ answers: [...unit.work.answers, ...news] });
  }

  wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  async #consult(): Promise<void> {
    const { needs, doubt } = await this.#steps.start('plan', 'planner', {});
    // Work that already stands on a predecessor must still land after it.
    const free = this.#input.tasks.filter(
      ({ id, settled, work }) => !settled && id !== this.first && !work?.startedEarly,
    );
    const movable = new Set(free.map(({ id }) => id));
    const changes = needs.filter(({ task }) => movable.has(task));
    if (this.#board.reorder(changes)) for (const change of changes) this.#steps.emit({ type: 'reordered', ...change });
    this.#doubt = doubt && { question: doubt.question, tasks: new Set(doubt.tasks) };
    const known = this.#input.planner?.answer;
    if (known?.question === doubt?.question) this.#answer = known;
    this.#consulting = undefined;
  }
}
