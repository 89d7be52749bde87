import type { Bounds, InHand, Lane } from './lanes.ts';

export interface TaskFile {
  /** Relative to the repository's root, with forward slashes and no line range. May be a folder or a glob. */
  path: string;
  /** `write` is a file that the plan lists without saying whether it exists yet. */
  action: 'create' | 'modify' | 'delete' | 'test' | 'write' | 'read';
}

/** An edge of the task graph. */
export interface Need {
  id: string;
  reason: string;
  /** The rules found no real reason and only kept plan order, so the planner may replace this edge. */
  queued?: true;
}

export interface Task {
  /** As the plan writes it. */
  id: string;
  title: string;
  /** Everything that the plan says about this task, as written. */
  text: string;
  line?: number;
  done: boolean;
  files: TaskFile[];
  needs: Need[];
  /** The task asks only for checks, so it may change nothing. */
  verifiesOnly: boolean;
  /** Why the whole task is left to the user: it is a manual step, or pushes, deploys or opens a pull request. */
  manual?: string;
  /** Such steps inside a task that is otherwise carried out. */
  manualSteps: string[];
  /** Its own commands, which must pass once it is done. */
  commands: string[];
  /** For a task that only writes failing tests, the tasks that make them pass. */
  passedBy?: string[];
  /** For a one-line checklist item, a name that it shares with the other items of its phase. */
  checklist?: string;
  /** In a lane, the tasks that it formed a unit with in the whole plan. */
  landsWith?: string[];
  bounds?: Bounds;
  inHand?: InHand;
}

export interface Plan {
  dialect: string;
  title: string;
  /** The text outside every task. It reaches each of them. */
  preamble: string;
  /** In plan order. The needs have no cycle. */
  tasks: Task[];
  /** What the user should know about how the plan was read. */
  notes: string[];
  /** The plan's validation commands, which must pass after each task. */
  commands: string[];
  /** Steps for the user that lie outside every task. */
  manualSteps: string[];
  /** Where the plan declares no order, the planner is asked. */
  declaresOrder: boolean;
  lane?: Lane;
  /** The plan that these tasks come from, which is ticked in place of this one. */
  source?: string;
  /** For a plan that a command made from commits: that command, which also carries the run on. */
  invocation?: string[];
  /** Its one task is in hand, and is only judged. */
  judgeOnly?: true;
}

/** Tasks that are written, reviewed and landed as one. Its id is its first member's, and its needs are units. */
export interface Unit extends Task {
  members: string[];
}

/** The unit that reviews the whole branch and holds the fixes for what it finds. No plan's id can be this. */
export const INTEGRATION = '@integration';

/** Stands for a task in the planner's turn, which has none. */
export const PLANNER = '@planner';
