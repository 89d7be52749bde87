import { setTimeout as sleep } from 'node:timers/promises';
import { Repository } from '../git/repository.ts';
import { GreenlitError } from '../model/errors.ts';
import { requestStop } from '../process/engine.ts';
import { endOrphans } from '../process/orphans.ts';
import { type Identity, isAlive, signalProcess } from '../process/table.ts';
import { PlanningFolder } from './planning/folder.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

/** Long enough for an engine to end a child that ignores SIGTERM, and to save its work. */
const PATIENCE_MS = 5000;
const POLL_MS = 50;

export interface Stopped {
  name: string;
  /** `forced` when the engine did not answer and was killed, `idle` when there was none. */
  engine: 'stopped' | 'forced' | 'idle';
  /** Processes that no engine had ended. */
  orphans: number;
  /** The repository's other live runs. */
  stillLive: string[];
}

/** Ends a run and all that it started. With no name, that is the latest live run, and every dead one is swept up after. */
export async function stop({ cwd = process.cwd(), run }: RunSelector = {}): Promise<Stopped> {
  const repository = await Repository.open(cwd);
  const runs = [...RunFolder.all(repository), ...PlanningFolder.all(repository)];
  const chosen = runs.filter(({ name }) => run === undefined || name === run);
  const folder = chosen.find(({ live }) => live) ?? (await RunFolder.select({ cwd, run }));
  const engine = folder.live ? await stopEngine(folder) : 'idle';
  const ended = await Promise.all(chosen.filter(({ live }) => !live).map(({ path }) => endOrphans(path)));
  return {
    name: folder.name,
    engine,
    orphans: ended.reduce((sum, count) => sum + count, 0),
    stillLive: runs.filter(({ live }) => live).map(({ name }) => name),
  };
}

async function stopEngine(folder: RunFolder | PlanningFolder): Promise<'stopped' | 'forced'> {
  let engine: Identity | undefined;
  const hasLeft = (): boolean => {
    engine = requestStop(folder.path) ?? engine;
    return !folder.live;
  };
  if (await comesTrue(hasLeft)) return 'stopped';
  const stuck = engine;
  if (stuck && stuck.pid !== process.pid && (await isAlive(stuck))) {
    signalProcess(stuck, 'SIGKILL');
    if (await comesTrue(async () => !(await isAlive(stuck)))) return 'forced';
  }
  throw new GreenlitError('not-stopped', `The run "${folder.name}" does not answer, and cannot be ended from here.`, {
    hint: 'Run `greenlit stop` as the user, and on the machine, that started it.',
  });
}

async function comesTrue(condition: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    if (await condition()) return true;
  }
  return false;
}
