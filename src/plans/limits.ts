import { GreenlitError } from '../model/errors.ts';

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_LINES = 250_000;
const MAX_TASKS = 5000;
/** Each task carries a copy of its phase's text, so a small file could fill the journal. */
const MAX_TASK_TEXT = 10 * MAX_BYTES;

export function checkBytes(bytes: number, file: string): void {
  if (bytes > MAX_BYTES) throw tooLarge(file, 'is larger than 5 MB');
}

export function checkLines(lines: number, file: string): void {
  if (lines > MAX_LINES) throw tooLarge(file, 'has more than 250,000 lines');
}

export function checkTaskCount(tasks: number, file: string): void {
  if (tasks > MAX_TASKS) throw tooLarge(file, `has ${tasks} tasks; the limit is 5,000`);
}

export function checkTaskText(tasks: { text: string }[], file: string): void {
  const length = tasks.reduce((sum, task) => sum + task.text.length, 0);
  if (length > MAX_TASK_TEXT) throw tooLarge(file, 'gives its tasks more than 50 MB of text, counting what they share');
}

/** `gaveUpAt` is the line that the Markdown parser could not get past, if there is one. */
export function checkNesting(gaveUpAt: number | undefined, file: string): void {
  if (gaveUpAt) throw tooLarge(file, 'has lists or quotations that are too many, or nested too deeply', gaveUpAt);
}

function tooLarge(file: string, problem: string, line?: number): GreenlitError {
  return new GreenlitError('plan-too-large', `The plan ${problem}.`, {
    hint: 'Split it into smaller plans, and run them one after another.',
    place: { file, line },
  });
}
