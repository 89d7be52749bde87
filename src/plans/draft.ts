import type { TaskFile } from '../model/plan.ts';
import type { ProseLine } from './markdown/document.ts';

/** One task or group, or with `through` a range of them, spelt as the plan spells it. */
export interface Reference {
  id: string;
  through?: string;
  /** Absent in a JSON plan. */
  line?: number;
}

/** What a plan says about one task, in any dialect. */
export interface DraftTask {
  id: string;
  title: string;
  /** With the text of the parents and phase above it. Ticking another task does not change it. */
  text: string;
  line?: number;
  done: boolean;
  files: TaskFile[];
  /** `heading` has a heading or JSON record of its own, `item` is a list item with more under it, `line` one without. */
  form: 'heading' | 'item' | 'line';
  /** What is written under the title, without its parents' text. */
  body: string;
  /** The lines of `body` that are not code. A list item's own first line is among them. */
  prose: ProseLine[];
  /** The heading or parent item that holds it, as written. Neighbours of one phase have the same string. */
  phase?: string;
  /** Marked `[P]` or `(P)`. */
  parallel?: boolean;
  /** The user story that it is labelled with, such as `US1`. */
  story?: string;
  optional?: boolean;
  /** Why the plan does not want it run, though it is not done: "it is deferred". */
  setAside?: string;
  /** Its full list of needs: empty for a task that says that it needs nothing, absent for one that does not say. */
  declared?: Reference[];
  /** Needs that are stated in passing or elsewhere in the plan, and may not be all. Each names a task or group that exists. */
  stated?: Reference[];
  /** The ids of the parents that hold this task. A need for one of them is a need for all that it holds. */
  groups: string[];
}

/** An edit of the text that was read, which is due once all of `tasks` are done. */
export interface Tick {
  start: number;
  end: number;
  text: string;
  tasks: string[];
  /** The words of the steps that it would claim are done. */
  steps: string[];
}

/** What a plan says, before its tasks are ordered. */
export interface Draft {
  dialect: string;
  title: string;
  preamble: string;
  /** In the order in which the plan's own tool would take them: Ralph's stories come by priority. */
  tasks: DraftTask[];
  /** The commands that the plan wants run after each task, such as ralphex's Validation Commands. */
  validation: string[];
  notes: string[];
}

export interface TickableDraft extends Draft {
  ticks: Tick[];
}
