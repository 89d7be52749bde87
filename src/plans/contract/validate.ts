import { BEHAVIOURS, type Coder, type Duties, type Touchpoint } from '../../model/contract.ts';
import type { Task, Unit } from '../../model/plan.ts';

export interface Fault {
  message: string;
  hint: string;
  line?: number | undefined;
}

interface Setting {
  /** All the plan's tasks, and the units that must have a coder. */
  tasks: Task[];
  wanted: Unit[];
  lines?: Map<object, number>;
}

const OUTSIDE = /^([/\\~]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i;

/** What keeps a contract from being enforced, whoever wrote it. */
export function contractFaults({ coders, touchpoints }: Duties, { tasks, wanted, lines }: Setting): Fault[] {
  const faults: Fault[] = [];
  const ids = new Set(tasks.map(({ id }) => id));
  const fault = (part: object, message: string, hint: string): void =>
    void faults.push({ message, hint, line: lines?.get(part) });
  const checkNames = (part: Coder | Touchpoint, named: string[], paths: string[]): void => {
    for (const id of named.filter((each) => !ids.has(each))) {
      fault(part, `The plan has no task ${id}.`, `Use its task ids: ${[...ids].slice(0, 20).join(', ')}.`);
    }
    for (const path of paths.filter((each) => OUTSIDE.test(each))) {
      fault(part, `${path} is not inside the repository.`, "Give paths from the repository's root.");
    }
  };

  const covered = new Set<string>();
  for (const coder of coders) {
    const { task, files, outOfScope, behaviours, noTest } = coder;
    checkNames(coder, [task], files);
    if (covered.has(task)) fault(coder, `Task ${task} has two coders.`, 'Join them into one.');
    covered.add(task);
    if (files.length === 0) fault(coder, `Coder ${task} has no files.`, 'List all that it may change as "files".');
    for (const path of files.filter((each) => outOfScope.includes(each))) {
      fault(coder, `${path} is both a file of coder ${task} and out of its scope.`, 'Take it off one list.');
    }
    const { length } = behaviours;
    if ((length < BEHAVIOURS.min && !(noTest && length === 0)) || length > BEHAVIOURS.max) {
      const hint = `Name ${BEHAVIOURS.min} to ${BEHAVIOURS.max}, each with "test", "assert" and "surface".`;
      fault(coder, `Coder ${task} has ${length} named ${length === 1 ? 'test' : 'tests'}.`, hint);
    }
    for (const [at, behaviour] of behaviours.entries()) {
      const lacking = (['test', 'assert', 'surface'] as const).find((key) => behaviour[key] === '');
      if (lacking) fault(behaviour, `A test of coder ${task} has nothing for "${lacking}".`, 'Add it.');
      if (behaviours.findIndex(({ test }) => test === behaviour.test) < at) {
        fault(behaviour, `Coder ${task} names "${behaviour.test}" twice.`, 'Give each test its own name.');
      }
    }
  }
  for (const touchpoint of touchpoints) {
    const { tasks: pair, test, file } = touchpoint;
    checkNames(touchpoint, pair, file ? [file] : []);
    if (new Set(pair).size !== 2) fault(touchpoint, 'A touchpoint joins two different tasks.', 'Name both.');
    if (test === '') fault(touchpoint, 'This touchpoint has no named test.', 'Add a line "- test: its name".');
  }
  for (const unit of wanted.filter(({ members }) => !members.some((id) => covered.has(id)))) {
    fault(unit, `Task ${unit.id} has no coder.`, `Add one, headed "Coder ${unit.id}".`);
  }
  return faults;
}
