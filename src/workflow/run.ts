import type { RunInput, Settlement } from '../model/run-input.ts';
import { JOBS_CHANNEL, type Steps } from '../model/steps.ts';
import { Board } from './board.ts';
import type { RunContext } from './context.ts';
import { integrate } from './integration.ts';
import { MergeQueue } from './merge-queue.ts';
import { Planning } from './planning.ts';
import { PROFILES } from './profiles.ts';
import { Slots } from './slots.ts';
import { runTask } from './task.ts';

const TASKS_IN_FLIGHT_PER_JOB = 3;

/** The whole workflow. It has no I/O, clock or randomness, so replaying its steps' results repeats it exactly. */
export async function runPlan(steps: Steps, input: RunInput): Promise<'passed' | 'failed'> {
  const board = new Board(input);
  const run: RunContext = {
    steps,
    input,
    board,
    profile: PROFILES[input.profile],
    planning: new Planning(steps, board, input),
    queue: new MergeQueue(steps, board),
    writers: new Slots(input.jobs),
    inFlight: new Slots(input.jobs * TASKS_IN_FLIGHT_PER_JOB),
  };
  void followJobs(run);

  const { gates } = await steps.start('baseline', `baseline/${input.tip}`, { commit: input.tip });
  steps.emit({ type: 'baseline', gates });

  run.planning.begin();
  const open = input.tasks.filter((task) => !task.settled).sort((a, b) => board.chain(b.id) - board.chain(a.id));
  const results = await Promise.all([...open.map((task, nth) => runTask(run, task, nth)), integrate(run)]);
  return results.every(Boolean) && input.tasks.every(({ settled }) => !spoilsRun(settled)) ? 'passed' : 'failed';
}

const spoilsRun = (settled: Settlement | undefined): boolean =>
  settled?.state === 'failed' || (settled?.state === 'skipped' && !settled.excused);

/** `--jobs` arrives as a message, so that changing it needs no new journal. */
async function followJobs({ steps, writers, inFlight }: RunContext): Promise<never> {
  for (;;) {
    const jobs = Number(await steps.receive(JOBS_CHANNEL));
    writers.resize(jobs);
    inFlight.resize(jobs * TASKS_IN_FLIGHT_PER_JOB);
  }
}
