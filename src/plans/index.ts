import { readFile, stat } from 'node:fs/promises';
import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { withContext } from './context.ts';
import { readDraft } from './dialects/index.ts';
import { readLaneFile } from './lanes/lane-file.ts';
import { checkBytes } from './limits.ts';
import { readLoneTask } from './lone-task.ts';
import { orderPlan } from './order/index.ts';

/** `shownAs` is the name that errors give the file. */
export async function readPlan(path: string, options: { shownAs?: string } = {}): Promise<Plan> {
  const name = options.shownAs ?? path;
  const refuse = (cause: NodeJS.ErrnoException): never => {
    throw unreadable(name, cause);
  };
  checkBytes((await stat(path).catch(refuse)).size, name);
  return withContext(parsePlan(await readFile(path, 'utf8').catch(refuse), name), path, name);
}

/** Reads a plan from its text alone, without the files beside it. */
export function parsePlan(text: string, name: string): Plan {
  const lane = readLaneFile(text, name);
  if (lane) return lane;
  const loneTask = readLoneTask(text);
  if (loneTask) return loneTask;
  const { ticks: _ticks, ...draft } = readDraft(text, name);
  return orderPlan(draft, name);
}

function unreadable(file: string, cause: NodeJS.ErrnoException): GreenlitError {
  const fault = (message: string, hint: string): GreenlitError =>
    new GreenlitError('plan-unreadable', message, { hint, place: { file }, cause });
  if (cause.code === 'EISDIR')
    return fault('This is a folder, not a plan.', "Name the plan's file in it, such as tasks.md.");
  if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') {
    return fault('The plan does not exist.', 'Check the path. It is relative to the current folder.');
  }
  return fault(`The plan cannot be read (${cause.code}).`, 'Check that you have the right to read the file.');
}
