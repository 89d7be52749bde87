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
}

/** The unit that reviews the whole branch and holds the fixes for what it finds. No plan's id can be this. */
export const INTEGRATION = '@integration';
