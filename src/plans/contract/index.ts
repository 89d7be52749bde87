import { readFile } from 'node:fs/promises';
import type { Contract } from '../../model/contract.ts';
import { GreenlitError } from '../../model/errors.ts';
import type { Plan, Task } from '../../model/plan.ts';
import { formUnits, isOpen } from '../units.ts';
import { readContract } from './read.ts';
import { contractFaults } from './validate.ts';

export const needsCoder = (task: Task): boolean => isOpen(task) && !task.verifiesOnly;

/** A contract that the user supplies. `file` is the name that errors give it. */
export async function loadContract(path: string, file: string, plan: Plan): Promise<Contract> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const message = `The contract ${cause.code === 'ENOENT' ? 'does not exist' : `cannot be read (${cause.code})`}.`;
    throw new GreenlitError('bad-contract', message, {
      hint: 'Give the path of a Markdown file.',
      place: { file },
      cause,
    });
  });
  return parseContract(new TextDecoder().decode(bytes), file, plan);
}

export function parseContract(source: string, file: string, { tasks }: Plan): Contract {
  const text = source.replace(/\r\n?/g, '\n');
  const { coders, touchpoints, lines, faults } = readContract(text);
  if (coders.length === 0 && faults.length === 0) {
    faults.push({
      message: 'The contract has no coder.',
      hint: 'Save it as UTF-8, with headings such as "### Coder 2: title".',
    });
  }
  for (const coder of coders.filter(({ files }) => files.length === 0)) {
    const planned = tasks.find(({ id }) => id === coder.task)?.files ?? [];
    coder.files = planned.filter(({ action }) => action !== 'read').map((each) => each.path);
  }
  const wanted = formUnits(tasks).filter(needsCoder);
  const [fault] = [...faults, ...contractFaults({ coders, touchpoints }, { tasks, wanted, lines })];
  if (fault)
    throw new GreenlitError('bad-contract', fault.message, { hint: fault.hint, place: { file, line: fault.line } });
  return { text, coders, touchpoints };
}
