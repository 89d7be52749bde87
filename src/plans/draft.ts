import type { Plan, Task } from '../model/plan.ts';

/** One task, or with `through` a range of them, spelt as the plan spells it. */
export interface Reference {
  id: string;
  through?: string;
  line: number;
}

export interface DraftTask extends Omit<Task, 'needs'> {
  /** Empty for a task that says that it needs nothing, absent for one that does not say. */
  declared?: Reference[];
  /** The ids of the headings that hold this task. A need for one of them is a need for all that it holds. */
  groups: string[];
}

/** What a plan says, before its tasks are ordered. */
export interface Draft extends Omit<Plan, 'tasks'> {
  tasks: DraftTask[];
}

/** Gets text with `\n` line ends, and gives nothing when the text is not in its dialect. */
export type Reader = (text: string, name: string) => Draft | undefined;
