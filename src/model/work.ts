import type { Checked } from './gates.ts';
import type { Finding, NamedTest, TestChange } from './reports.ts';
import type { ReviewerRole, WriterRole } from './roles.ts';

/** The difference between two commits. Merges use it whole, so history between them does not matter. */
export interface Change {
  base: string;
  head: string;
}

/** What the RED turn left, and what it claimed. */
export interface Red {
  change: Change;
  tests: NamedTest[];
  noTest?: string;
}

/** One item of the list that goes back to a writer. */
export interface Problem {
  /** The gate or role that raised it. */
  from: string;
  text: string;
  /** The file that it is about. */
  file?: string;
}

/** A reviewer's last look at a unit. */
export interface Look {
  change: Change;
  /** Looks that were taken before the writer's latest turn are out of date. */
  turns: number;
  problems: Problem[];
}

export type Stage = 'red' | 'red-check' | 'green' | 'check' | 'review' | 'fix' | 'merge';

/** All that is known of an unlanded unit. It is saved after each stage, and a new journal goes on from it. */
export interface Work {
  /** Tells one try at a task from another, so that they share no step key and no conversation. */
  attempt: string;
  stage: Stage;
  change: Change;
  /** The head of each unlanded predecessor that `change.base` holds. */
  builtOn: Record<string, string>;
  /** Writer turns finished. */
  turns: number;
  /** Send-backs that count against the limit. */
  rounds: number;
  /** Send-backs that other tasks' work caused. */
  freeRounds: number;
  writer: { role: WriterRole; conversation: string };
  red?: Red;
  /** Files in `change.head` that hold conflict markers for the writer to resolve. */
  conflicts: string[];
  testChanges: TestChange[];
  message?: string;
  /** What the next writer turn must address. */
  problems: Problem[];
  /** Asked by the writer and not answered yet. */
  question?: string;
  answers: { question: string; answer: string }[];
  checked?: Checked;
  looks: Partial<Record<ReviewerRole, Look>>;
}

/** A finding that blocked nothing, kept for the integration review and the user. */
export interface OpenFinding extends Finding {
  task: string;
  from: ReviewerRole;
}
