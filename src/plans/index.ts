import { readFile, stat } from 'node:fs/promises';
import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { readDraft } from './dialects/index.ts';
import { orderPlan } from './order/index.ts';

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_TASKS = 5000;

/** `shownAs` is the name that errors give the file. */
export async function readPlan(path: string, options: { shownAs?: string } = {}): Promise<Plan> {
  const name = options.shownAs ?? path;
  const refuse = (cause: NodeJS.ErrnoException): never => {
    throw unreadable(name, cause);
  };
  checkSize((await stat(path).catch(refuse)).size, name);
  return parsePlan(await readFile(path, 'utf8').catch(refuse), name);
}

export function parsePlan(text: string, name: string): Plan {
  checkSize(Buffer.byteLength(text), name);
  if (text.includes('\0')) {
    throw new GreenlitError('plan-unreadable', 'The plan is not UTF-8 text.', {
      hint: 'Save it as Markdown, in UTF-8.',
      place: { file: name },
    });
  }
  const draft = readDraft(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), name);
  if (draft.tasks.length > MAX_TASKS) throw tooLarge(name, `has ${draft.tasks.length} tasks; the limit is 5,000`);
  return orderPlan(draft, name);
}

function checkSize(bytes: number, file: string): void {
  if (bytes > MAX_BYTES) throw tooLarge(file, 'is larger than 5 MB');
}

function tooLarge(file: string, problem: string): GreenlitError {
  return new GreenlitError('plan-too-large', `The plan ${problem}.`, {
    hint: 'Split it into smaller plans, and run them one after another.',
    place: { file },
  });
}

function unreadable(file: string, cause: NodeJS.ErrnoException): GreenlitError {
  const fault = (message: string, hint: string): GreenlitError =>
    new GreenlitError('plan-unreadable', message, { hint, place: { file }, cause });
  if (cause.code === 'EISDIR') return fault('This is a folder, not a plan.', 'Name the Markdown file in it.');
  if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') {
    return fault('The plan does not exist.', 'Check the path. It is relative to the current folder.');
  }
  return fault(`The plan cannot be read (${cause.code}).`, 'Check that you have the right to read the file.');
}
