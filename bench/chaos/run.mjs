// Kills the built command at random moments of a run, and compares each resumed run with an undisturbed one.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { descendants, launch, status } from './launch.mjs';
import { createProject } from './project.mjs';

const KILLS_PER_RUN = 40;
/** The share of kills that are timed from the start of the command, to hit its set-up and recovery. */
const AT_START = 0.15;
const START_MS = 700;
const JITTER_MS = 120;

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const [wanted, seed] = [values.kills, values.seed].map(Number);
assert.ok(Number.isInteger(wanted) && wanted > 0 && Number.isInteger(seed), '--kills and --seed take whole numbers');

let state = Math.imul(seed, 0x9e3779b1);
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;

/** The machine may also die whole. Then the watchdog is gone too, and the next run must end the orphans. */
function kill(project, child, withWatchdog) {
  const watchdogs = withWatchdog ? descendants(project).filter(({ line }) => line.includes('greenlit-watchdog')) : [];
  for (const { pid } of watchdogs) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
  child.kill('SIGKILL');
}

/** Runs the plan to its end. Each moment is a delay after so many events, or after the start. */
async function runThrough(project, moments) {
  const hits = [];
  const orphans = [];
  let events = 0;
  for (let number = 1; ; number++) {
    const moment = moments[number - 1];
    let phase = 'start-up';
    let timer;
    const arm = () => (timer ??= setTimeout(kill, moment.delay, project, child, moment.withWatchdog));
    const { child, ended } = launch(project, number, (event) => {
      if (event.type === 'started') {
        const old = descendants(project).filter((each) => each.launch < number);
        orphans.push(...old.filter(({ line }) => line.includes('GREENLIT_PROCESS=')));
      }
      // A kill repeats neither of these, so they measure progress.
      if (!['started', 'turn-started', 'notice'].includes(event.type)) events++;
      phase = event.type === 'work' ? `${event.work.stage} stage` : event.type;
      if (moment && events >= moment.after) arm();
    });
    if (moment?.atStart) arm();
    const { code, signal, stderr } = await ended;
    clearTimeout(timer);
    assert.deepEqual(orphans, [], 'a run went on while an orphan lived');
    if (signal === 'SIGKILL') hits.push(phase);
    else {
      assert.equal(code, 0, stderr);
      return { hits, events };
    }
  }
}

async function outcome(project) {
  for (let tries = 0; tries < 30 && descendants(project).length > 0; tries++) await sleep(100);
  assert.deepEqual(descendants(project), [], 'processes were left running');
  const finished = readFileSync(project.ledger, 'utf8').trim().split('\n');
  const repeated = finished.filter((turn, at) => finished.indexOf(turn) !== at);
  assert.deepEqual(repeated, [], 'finished turns were taken again');
  const { state: ending, tasks, costUsd } = status(project);
  const commits = project.git('rev-list', 'main..greenlit/plan').split('\n');
  assert.deepEqual(tasks.map(({ commit }) => commit).sort(), commits.sort(), 'status and the branch disagree');
  project.git('fsck', '--no-dangling');
  return {
    ending,
    costUsd,
    tree: project.git('rev-parse', 'greenlit/plan^{tree}'),
    subjects: project.git('log', '--format=%s', 'main..greenlit/plan').split('\n').sort(),
    checkout: project.git('status', '--porcelain'),
  };
}

async function trial(moments, expected) {
  const project = createProject();
  try {
    const run = await runThrough(project, moments);
    const result = await outcome(project);
    if (expected) assert.deepEqual(result, expected);
    rmSync(project.scratch, { recursive: true, force: true });
    return { ...run, result };
  } catch (error) {
    console.error(`The failed run is kept in ${project.scratch}. Its seed was ${seed}.`);
    throw error;
  }
}

const calm = await trial([]);
console.log(`Undisturbed: ${calm.result.subjects.length} commits, $${calm.result.costUsd}, ${calm.events} events`);
const hits = [];
let runs = 0;
while (hits.length < wanted) {
  const moments = Array.from({ length: Math.min(KILLS_PER_RUN, wanted - hits.length) }, () => {
    const atStart = random() < AT_START;
    const delay = random() * (atStart ? START_MS : JITTER_MS);
    return { atStart, delay, after: random() * calm.events, withWatchdog: random() < 0.5 };
  }).sort((a, b) => a.after - b.after);
  hits.push(...(await trial(moments, calm.result)).hits);
  console.log(`Run ${++runs} matches, ${hits.length} kills so far`);
}
console.log(`${hits.length} kills in ${runs} runs with seed ${seed}. The last event before each:`);
for (const phase of new Set(hits)) console.log(`  ${phase}: ${hits.filter((each) => each === phase).length}`);
