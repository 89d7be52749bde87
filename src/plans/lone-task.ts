import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { titleFrom } from './dialects/reading.ts';

const KEPT = /^\{"greenlitTask":("[^]*")\}\n$/;
const NAME_CHARS = 40;

const titleOf = (text: string): string => titleFrom(text.trim().split('\n')[0]!) || 'Task';

/** One task's text as a plan file, and a name for that file. */
export function loneTaskPlan(text: string): { planText: string; planName: string } {
  if (text.trim() === '') {
    throw new GreenlitError('no-tasks', 'The task has no text.', {
      hint: 'Say what is to be done: greenlit task "Refuse a negative amount"',
    });
  }
  const words = titleOf(text).match(/[\p{L}\p{N}]+/gu) ?? ['task'];
  const name = [...words.join('-')].slice(0, NAME_CHARS).join('');
  return { planText: `${JSON.stringify({ greenlitTask: text })}\n`, planName: `${name}.json` };
}

/** Reads such a file. No rule looks at the text, so nothing in it can become a task, a need, a tick or a command. */
export function readLoneTask(written: string): Plan | undefined {
  const text = stringIn(KEPT.exec(written)?.[1]);
  if (text === undefined) return undefined;
  const title = titleOf(text);
  const nothingToRun = { commands: [], manualSteps: [] };
  const task = { id: '1', title, text, done: false, files: [], needs: [], verifiesOnly: false, ...nothingToRun };
  return { dialect: 'task', title, preamble: '', tasks: [task], notes: [], declaresOrder: true, ...nothingToRun };
}

function stringIn(json: string | undefined): string | undefined {
  try {
    return json && (JSON.parse(json) as string);
  } catch {
    // The reader of JSON plans says where it is broken.
    return undefined;
  }
}
