import { PROFILES } from '../model/profiles.ts';
import type { RunInput, Settlement } from '../model/run-input.ts';
import { JOBS_CHANNEL, type Steps } from '../model/steps.ts';
import { Board } from './board.ts';
import type { RunContext } from './context.ts';
import { EarlyStarts } from './early-starts.ts';
import { judgeOnly } from './in-hand.ts';
import { integrate } from './integration.ts';
import { MergeQueue } from './merge-queue.ts';
import { Planning } from './planning.ts';
import { Restarts } from './restarts.ts';
import { Slots } from './slots.ts';
import { runTask } from './task.ts';
import { formTeam } from './team/form.ts';

const TASKS_IN_FLIGHT_PER_JOB = 3;

/** The whole workflow. It has no I/O, clock or randomness, so replaying its steps' results repeats it exactly. */
export async function runPlan(steps: Steps, input: RunInput): Promise<'passed' | 'failed'> {
  const board = new Board(input);
  const run: RunContext = {
    steps,
    input,
    board,
    profile: PROFILES[input.profile],
    earlyStarts: new EarlyStarts(PROFILES[input.profile].earlyStartDepth),
    planning: new Planning(steps, board, input),
    queue: new MergeQueue(steps, board),
    restarts: new Restarts(),
    writers: new Slots(0),
    inFlight: new Slots(0),
    database: new Slots(1),
  };
  setJobs(run, input.jobs);
  void followJobs(run);
  if (input.judgeOnly) return judgeOnly(run, input.tasks[0]!);

  const { gates } = await steps.start('baseline', `baseline/${input.tip}`, { commit: input.tip });
  steps.emit({ type: 'baseline', gates });

  run.planning.begin();
  if (run.profile.team) run.team = await formTeam(run);
  const open = input.tasks.filter((task) => !task.settled).sort((a, b) => board.chain(b.id) - board.chain(a.id));
  const results = await Promise.all([...open.map((task, nth) => runTask(run, task, nth)), integrate(run)]);
  return results.every(Boolean) && input.tasks.every(({ settled }) => !spoilsRun(settled)) ? 'passed' : 'failed';
}

const spoilsRun = (settled: Settlement | undefined): boolean =>
  settled?.state === 'failed' || (settled?.state === 'skipped' && !settled.excused);

function setJobs({ writers, inFlight, profile }: RunContext, jobs: number): void {
  writers.resize(profile.oneAtATime ? 1 : Math.min(jobs, profile.team?.coders ?? jobs));
  inFlight.resize(profile.oneAtATime ? 1 : jobs * TASKS_IN_FLIGHT_PER_JOB);
}

/** Each `run` command sends its `--jobs` as a message, so that changing it needs no new journal. */
async function followJobs(run: RunContext): Promise<never> {
  for (;;) {
    setJobs(run, Number(await run.steps.receive(JOBS_CHANNEL)));
    run.restarts.announce();
  }
}
