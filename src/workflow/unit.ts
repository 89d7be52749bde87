import { type Checked, failures } from '../model/gates.ts';
import { answerChannel } from '../model/steps.ts';
import type { Change, Problem, Work } from '../model/work.ts';
import type { RunContext } from './context.ts';
import { never, Scope } from './scope.ts';
import type { Ticket } from './slots.ts';

/** Later rounds go to a fresh fixer: by then the implementer's own context is likely to be the trouble. */
const IMPLEMENTER_ROUNDS = 3;
/** Send-backs caused by other tasks' work that cost no round. Past these, they count. */
const FREE_ROUNDS = 10;
/** Finishing what has begun comes before beginning more. */
const BEGUN_PRIORITY = 1_000_000;

export type Ending = { state: 'landed' } | { state: 'failed'; reason: string };

/** One task, or the integration fix, on its way to the branch. */
export class Unit {
  readonly run: RunContext;
  readonly id: string;
  readonly steps: Scope;
  #work: Work | undefined;
  #writer: Ticket | undefined;
  #inFlight: Ticket | undefined;
  #database: Ticket | undefined;

  constructor(run: RunContext, id: string, saved?: Work) {
    this.run = run;
    this.id = id;
    this.steps = new Scope(run.steps);
    this.#work = saved;
    if (saved?.usedDatabase && run.board.needsLanded(id) && !run.database.full)
      this.#database = run.database.request(0);
  }

  get begun(): boolean {
    return this.#work !== undefined;
  }

  get work(): Work {
    return this.#work!;
  }

  begin(change: Change, start: Pick<Work, 'attempt' | 'stage' | 'startedEarly'> & Partial<Work>): void {
    const writer = { role: 'implementer', conversation: start.attempt } as const;
    const counters = { revivals: 0, turns: 0, rounds: 0, freeRounds: 0 };
    this.#work = {
      change,
      writer,
      ...counters,
      testChanges: [],
      problems: [],
      answers: [],
      looks: {},
      ...start,
    };
    this.save({});
  }

  save(changes: Partial<Work>): void {
    this.#work = { ...this.work, ...changes };
    this.run.board.setActive(this.id);
    this.steps.emit({ type: 'work', task: this.id, work: this.#work });
  }

  /** The same in every journal, whatever the task's number is there, so a finished turn is found again. */
  key(name: string): string {
    const { attempt, revivals, turns, answers, change } = this.work;
    return `${attempt}.${revivals}/${turns}.${answers.length}/${name}/${change.head}`;
  }

  /** Records the gates, and returns what they hold against the work. */
  record(checked: Checked): Problem[] {
    for (const gate of checked.gates) this.steps.emit({ type: 'gate', task: this.id, gate });
    return failures(checked).map(({ name, detail }) => ({ from: name, text: detail ?? 'The gate failed.' }));
  }

  /**
   * When the rounds are used up it returns an ending, or in a team has the user asked.
   * `merged` is the work as it collides with other tasks' work.
   * It is saved only together with the turn that must mend it, so that a retry cannot take it for reviewed work.
   */
  sendBack(stage: 'red' | 'fix', problems: Problem[], merged?: Change, also: Partial<Work> = {}): Ending | undefined {
    const { attempt, freeRounds } = this.work;
    const free = merged !== undefined && freeRounds < FREE_ROUNDS;
    const { team } = this.run.profile;
    const limit = Math.min(this.run.input.rounds, team?.rounds ?? Infinity);
    const rounds = this.work.rounds + (free ? 0 : 1);
    const moved = { ...also, ...(merged && { change: merged, startedEarly: false }) };
    if (rounds > limit) {
      const list = problems.map(({ from, text }) => `${from}: ${text}`).join('\n');
      const spent = this.work.rounds;
      const refused = spent === 0 ? 'Refused' : `Still refused after ${spent} ${spent === 1 ? 'round' : 'rounds'}`;
      const reason = `${refused}. ${list}`;
      if (!team) return { state: 'failed', reason };
      // The turn that follows the answer is the first of a new set of rounds.
      this.save({ ...moved, stage, problems, rounds: Math.min(1, limit), question: `${reason}\nHow should it go on?` });
      return undefined;
    }
    // A writer that has packed its evidence has made its case, and is not the one to doubt it.
    const packed = this.work.proof?.evidence?.turns === this.work.turns;
    const writer: Work['writer'] =
      packed || (rounds > IMPLEMENTER_ROUNDS && !free)
        ? { role: 'fixer', conversation: `${attempt}/${this.work.turns}` }
        : this.work.writer;
    this.steps.emit({ type: 'sent-back', task: this.id, round: rounds, free, problems });
    this.save({ ...moved, stage, problems, rounds, writer, freeRounds: freeRounds + (free ? 1 : 0) });
    return undefined;
  }

  /** Puts a question to the user. Meanwhile the unit holds no slot, and nothing new is built on its work. */
  async ask(question: string): Promise<string> {
    this.stepAside();
    this.run.team?.leave(this.id);
    this.run.board.setGreen(this.id, undefined);
    this.steps.emit({ type: 'asked', task: this.id, question });
    const answer = await this.steps.receive(answerChannel(this.id));
    this.steps.emit({ type: 'answered', task: this.id, answer });
    return answer;
  }

  /** Waits for the user to mend something. That ends with their answer, or with none when they run the plan again. */
  async hold(reason: string): Promise<string | undefined> {
    const answer = await Promise.race([this.ask(reason), this.run.restarts.next()]);
    if (answer !== undefined) return answer;
    this.steps.cancel(answerChannel(this.id));
    this.steps.emit({ type: 'answered', task: this.id });
    return undefined;
  }

  async predecessorsLanded(): Promise<void> {
    const { board } = this.run;
    if (board.needsLanded(this.id)) return;
    this.releaseDatabaseTurn();
    this.stepAside();
    await board.until(this.id, () => board.needsLanded(this.id));
  }

  /** In a profile that takes one task at a time, a unit that stepped aside waits for the one that took its place. */
  async takeTurnAlone(): Promise<void> {
    if (this.run.profile.oneAtATime) await this.enterFlight();
  }

  async enterFlight(): Promise<void> {
    if (this.steps.closed) return never();
    await (this.#inFlight ??= this.run.inFlight.request(this.#priority())).granted;
  }

  async takeWriterSlot(): Promise<void> {
    if (this.steps.closed) return never();
    await (this.#writer ??= this.run.writers.request(this.#priority())).granted;
  }

  async takeDatabaseTurn(): Promise<void> {
    if (this.steps.closed) return never();
    if (!this.#database && this.run.database.full) this.stepAside();
    await (this.#database ??= this.run.database.request(this.#priority())).granted;
    if (!this.work.usedDatabase) this.save({ usedDatabase: true });
  }

  releaseDatabaseTurn(): void {
    this.#database?.release();
    this.#database = undefined;
  }

  releaseWriterSlot(): void {
    this.#writer?.release();
    this.#writer = undefined;
  }

  /** Before a wait on something else, which must not keep other tasks from running. */
  stepAside(): void {
    this.releaseWriterSlot();
    this.#inFlight?.release();
    this.#inFlight = undefined;
  }

  close(): void {
    this.steps.close();
    this.releaseDatabaseTurn();
    this.stepAside();
  }

  #priority(): number {
    return this.run.board.chain(this.id) + (this.begun ? BEGUN_PRIORITY : 0);
  }
}
