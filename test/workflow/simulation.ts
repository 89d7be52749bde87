import assert from 'node:assert/strict';
import { setImmediate as tick } from 'node:timers/promises';
import { carryOver } from '../../src/api/carry-over.ts';
import { drive } from '../../src/drivers/embedded/drive.ts';
import { Journal } from '../../src/drivers/embedded/journal.ts';
import { replay } from '../../src/drivers/embedded/replay.ts';
import { Pause } from '../../src/model/errors.ts';
import { RunRecord } from '../../src/model/fold.ts';
import { INTEGRATION } from '../../src/model/plan.ts';
import { answerChannel, JOBS_CHANNEL } from '../../src/model/steps.ts';
import { authorOf } from '../../src/model/work.ts';
import { runPlan } from '../../src/workflow/run.ts';
import { Commits, hash } from './commits.ts';
import { runsPart, simulatedSteps } from './simulated-steps.ts';

const FREE_ROUNDS = 10;
const MAX_COMPLETIONS = 20_000;
/** Steps whose keys never rightly come up twice in a journal. */
const ONCE = ['write', 'review', 'checkRed', 'baseline', 'shelve'];

export const chance = (...parts) => parseInt(hash(...parts), 16) / 16 ** 12;

/**
 * The real workflow, driver and journal over simulated steps, with the promises asserted as the run goes.
 * `happens(what, key, name)` picks outcomes, and `delay(step, key, name)` the order in which steps end.
 */
export class Simulation {
  commits = new Commits();
  world = { branch: this.commits.root, facts: new Set(), turns: new Map(), written: new Map() };
  journal = new Journal(':memory:');
  record = new RunRecord();
  events = [];
  calls = [];
  drives = 0;

  constructor(script) {
    this.script = { happens: () => false, delay: () => 0, jobs: 2, rounds: 5, ...script };
    this.jobs = this.script.jobs;
  }

  /** `tasks` are `{ name, needs, done }`. Their ids count up from `firstId`. */
  beginJournal(tasks, { firstId = 1, retry = [], test = 'test' } = {}) {
    const idOf = (name) => String(firstId + tasks.findIndex((task) => task.name === name));
    const planned = tasks.map(({ name, needs = [], done = false }) => {
      return {
        id: idOf(name),
        title: name,
        text: name,
        done,
        files: [],
        needs: needs.map((need) => ({ id: idOf(need) })),
      };
    });
    const config = { test, limits: {} };
    const retried = retry.map((name) => (name === INTEGRATION ? name : idOf(name)));
    const course = { plan: { tasks: planned }, config, selection: { only: [], skip: [] }, retry: retried };
    const carried = carryOver(course, this.record, this.pin);
    const input = {
      nonce: `n${this.events.length}`,
      base: this.commits.root,
      tip: this.world.branch,
      profile: this.script.profile ?? 'default',
      addedReviewers: [],
      smoke: this.script.happens('has-smoke', ''),
      crossReviewer: this.script.happens('has-cross', ''),
      preFlightAgent: this.script.happens('has-pre-flight', ''),
      database: this.script.happens('has-database', ''),
      databaseTasks: planned.filter(({ title }) => this.script.happens('tagged', title)).map(({ id }) => id),
      jobs: this.jobs,
      rounds: this.script.rounds,
      planner: this.script.happens('planner', '') ? { answer: this.record.planAnswer } : undefined,
      findings: carried.findings,
      integration: carried.integration,
      tasks: carried.tasks.map((task) => ({
        ...task,
        needs: task.needs.map(({ id }) => id),
        author: authorOf(this.record.tasks.get(task.was)?.work),
      })),
    };
    this.pin = { ...course, units: carried.units, input };
    this.mostJobs = this.jobs;
    this.journal.beginEpoch(this.pin, { type: 'planned', base: input.base, tasks: carried.tasks });
    this.catchUp();
    return this;
  }

  /** A second run that has this one's journal and world, as if the process had died just now. */
  fork() {
    const { commits, pin, jobs, mostJobs, drives } = this;
    const copy = Object.assign(new Simulation(this.script), { commits, pin, jobs, mostJobs, drives });
    copy.world = structuredClone(this.world);
    copy.journal.beginEpoch(pin, this.events[0], this.journal.inbox());
    copy.journal.append(this.journal.history());
    copy.events = copy.journal.events();
    copy.record = new RunRecord(copy.events);
    return copy;
  }

  nameOf = (id) => (id === INTEGRATION ? id : this.record.tasks.get(id)?.title);
  unit = (name) => this.units().find(({ id }) => this.nameOf(id) === name);
  units = () => [...this.record.tasks.values(), this.record.integration];

  catchUp() {
    for (const event of this.journal.events(this.events.at(-1)?.seq)) {
      this.events.push(event);
      this.record.apply(event);
      if (event.type === 'work') assert(event.work.rounds <= this.script.rounds, 'Rounds pass the limit');
      if (event.type === 'work') assert(event.work.freeRounds <= FREE_ROUNDS, 'Free rounds pass the limit');
      if (event.type === 'settled' && event.settlement.state === 'landed') this.#checkLanding(event);
    }
  }

  #checkLanding({ task, settlement: { change } }) {
    if (task === INTEGRATION && change.base === change.head) return;
    const { facts, written } = this.world;
    const name = this.nameOf(task);
    const version = this.commits.tree(change.head)[name];
    assert.equal(version, written.get(name), `${name} lands without its final work`);
    const owed = ['tests', 'spec-reviewer', 'quality-reviewer'].map((gate) => `${gate} ${name} ${version}`);
    if (this.pin.input.database && this.pin.input.databaseTasks.includes(task)) owed.push(`data ${name} ${version}`);
    for (const fact of [...owed, `merge ${change.head}`, ...(task === INTEGRATION ? [] : [`red ${name}`])]) {
      assert(facts.has(fact), `${name} lands without: ${fact}`);
    }
    for (const { tasks, test } of this.world.touchpoints ?? []) {
      const later = tasks.includes(task) && tasks.every((id) => this.record.unit(id).settled?.state === 'landed');
      if (later)
        assert(this.record.unit(task).work.touchpoints.includes(test), `${name} lands without the test ${test}`);
    }
    for (const need of this.record.unit(task).needs) {
      assert.match(this.record.unit(need).settled?.state ?? '', /landed|done/, `${name} lands before task ${need}`);
    }
  }

  #steps(finished) {
    const { happens, delay } = this.script;
    const effects = simulatedSteps({ ...this, happens });
    const writers = new Set();
    const perform = async (step, input, { key, signal }) => {
      const name = this.nameOf(input.task);
      if (ONCE.includes(step) && !input.branch) assert(!finished.has(key), `A finished step runs again: ${key}`);
      if (step === 'write') writers.add(signal);
      assert([...writers].filter(({ aborted }) => !aborted).length <= this.mostJobs, 'Writers exceed jobs');
      this.calls.push({ step, name, input });
      try {
        for (let left = delay(step, key, name); left > 0 && !signal.aborted; left--) await tick();
        signal.throwIfAborted();
        if (happens('pauses', `${key} ${this.drives}`, name)) throw new Pause('A limit is reached.');
        const result = effects[step](input, key);
        // The effect has happened, and the journal does not know yet.
        await tick();
        finished.add(key);
        return result;
      } finally {
        writers.delete(signal);
      }
    };
    const watched = (step) => (input, call) =>
      perform(step, input, call).catch((error) => {
        if (!(error instanceof Pause) && error !== call.signal.reason) this.broken ??= error;
        throw error;
      });
    return Object.fromEntries(Object.keys(effects).map((step) => [step, watched(step)]));
  }

  /** One `run` command. `afterWrite` is called after each write to the journal, and stops the run by returning true. */
  async runOnce(afterWrite = () => false) {
    const { journal } = this;
    const execution = await replay((steps) => runPlan(steps, this.pin.input), journal);
    assert(execution, 'Replay diverges');
    this.drives += 1;
    const controller = new AbortController();
    let completions = 0;
    const onProgress = () => {
      assert(++completions < MAX_COMPLETIONS, 'The run does not end');
      this.catchUp();
      if (afterWrite()) controller.abort();
    };
    const steps = this.#steps(new Set(journal.history().map(({ key }) => key)));
    const stop = await drive(execution, { journal, steps, signal: controller.signal, onProgress, awaitsPerson() {} });
    if (this.broken) throw this.broken;
    if (stop.faults?.length === 0) assert(this.#waiting(execution).length > 0, 'Deadlock');
    if (stop.result) this.#checkEnd(stop.result);
    return stop;
  }

  #waiting(execution) {
    return this.units().filter(({ id, question }) => question && execution.requests.has(answerChannel(id)));
  }

  #checkEnd(result) {
    const states = this.units().map(({ settled }) => settled?.state);
    assert(!states.includes(undefined), 'The run ends with a unit unsettled');
    assert.equal(result, states.includes('failed') ? 'failed' : 'passed');
    const tree = this.commits.tree(this.world.branch);
    for (const { id, settled } of this.record.tasks.values()) {
      const name = this.nameOf(id);
      assert.equal(tree[name], settled.state === 'landed' ? this.world.written.get(name) : undefined);
      if (result === 'passed') assert.match(settled.state, /landed|done/);
    }
    if (result === 'passed' && this.world.branch !== this.commits.root) {
      assert(this.world.facts.has(`integration-reviewer ${runsPart(tree)}`), 'Nobody reviewed the final tree');
    }
  }

  answerAll() {
    for (const { id, question } of this.units()) if (question) this.journal.send(answerChannel(id), 'Go on.');
  }

  /** Turns that hold a slot keep it, so the bound is the most that this journal has allowed. */
  setJobs(jobs) {
    this.jobs = jobs;
    this.mostJobs = Math.max(this.mostJobs, jobs);
    this.journal.send(JOBS_CHANNEL, String(jobs));
  }

  /** Runs the command again and again, answering each question, until the run ends. */
  async finish(afterWrite?) {
    for (;;) {
      const { result } = await this.runOnce(afterWrite);
      if (result) return result;
      this.answerAll();
    }
  }
}
