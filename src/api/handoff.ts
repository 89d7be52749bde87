import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { Repository } from '../git/repository.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Holdings } from '../model/lanes.ts';
import { readPlan } from '../plans/index.ts';
import type { LaneFile } from '../plans/lanes/lane-file.ts';
import { splitPlan } from '../plans/lanes/split.ts';
import { pathFrom } from './check.ts';
import { integrationPath } from './integrate.ts';
import { nameFor, RunFolder } from './run-folder.ts';

export interface HandoffOptions {
  plan: string;
  split: number;
  /** The folder for the parts. The plan's own by default. */
  out?: string;
  cwd?: string;
}

export interface Part {
  name: string;
  /** From `cwd`. */
  plan: string;
  /** Where a run of it in this repository will land. */
  branch: string;
  prefix: string;
  tasks: string[];
  owned: Holdings;
}

/** In the order in which they are run. */
export interface Handoff {
  groundwork?: Part | undefined;
  lanes: Part[];
  /** The branch that integrating the lanes will make. */
  integration: string;
  joining?: Part | undefined;
  /** Manual tasks and steps, which are in no part. */
  leftToYou: string[];
}

/** Writes a plan's open tasks as lanes. It calls no agent, and writes nothing if a different file is in the way. */
export async function handoff({ plan: path, split, out, cwd = process.cwd() }: HandoffOptions): Promise<Handoff> {
  if (split < 2) throw new GreenlitError('usage', 'A split needs 2 lanes or more.', { hint: 'Use --split 2.' });
  const plan = await readPlan(resolve(cwd, path), { shownAs: path });
  if (plan.lane) {
    throw new GreenlitError('cannot-split', 'This plan is a lane already.', { hint: `Split ${plan.source} instead.` });
  }
  const repository = await Repository.open(cwd);
  const planPath = pathFrom(repository.root, resolve(cwd, path));
  const { groundwork, lanes, joining } = splitPlan(plan, isAbsolute(planPath) ? basename(planPath) : planPath, split);

  const folder = out ?? dirname(path);
  const stem = [...nameFor(planPath)].slice(0, 40).join('');
  const fileOf = ({ greenlitLane }: LaneFile): string => join(folder, `${stem}-${greenlitLane}.json`);
  const parts = [groundwork, ...lanes, joining].filter((part) => part !== undefined);
  writeNewFiles(new Map(parts.map((part) => [resolve(cwd, fileOf(part)), `${JSON.stringify(part, null, 2)}\n`])));

  const describe = async (part: LaneFile): Promise<Part> => ({
    name: part.greenlitLane,
    plan: fileOf(part),
    branch: await RunFolder.branchFor(repository, pathFrom(repository.root, resolve(cwd, fileOf(part)))),
    prefix: part.prefix,
    tasks: part.tasks.map(({ id }) => id),
    owned: part.owned,
  });
  const described = await Promise.all(lanes.map(describe));
  const branches = described.map(({ branch }) => branch);
  const manual = plan.tasks.filter((task) => !task.done && task.manual !== undefined);
  return {
    groundwork: groundwork && (await describe(groundwork)),
    lanes: described,
    integration: await RunFolder.branchFor(repository, integrationPath(repository, branches)),
    joining: joining && (await describe(joining)),
    leftToYou: [...manual.map(({ id, title }) => `task ${id}: ${title}`), ...plan.manualSteps],
  };
}

function writeNewFiles(files: Map<string, string>): void {
  const hint = 'Move it away, or choose another folder with --out.';
  try {
    const fresh = [...files].filter(([file, text]) => {
      const found = lstatSync(file, { throwIfNoEntry: false });
      if (!found || (found.isFile() && readFileSync(file, 'utf8') === text)) return !found;
      throw new GreenlitError('file-in-the-way', `${file} exists and differs, so nothing was written.`, { hint });
    });
    for (const [file, text] of fresh) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: 'wx' });
    }
  } catch (cause) {
    if (cause instanceof GreenlitError) throw cause;
    throw new GreenlitError('file-in-the-way', `The lanes cannot be written: ${(cause as Error).message}`, {
      hint: 'Choose another folder with --out.',
      cause,
    });
  }
}
