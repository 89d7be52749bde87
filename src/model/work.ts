import type { Checked } from './gates.ts';
import type { Proof } from './proof.ts';
import type { Finding, NamedTest, TestChange } from './reports.ts';
import type { JudgingRole, WriterRole } from './roles.ts';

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

export interface Answer {
  question: string;
  answer: string;
}

export type Stage =
  'pre-flight' | 'spec' | 'red' | 'red-check' | 'green' | 'check' | 'evidence' | 'review' | 'fix' | 'merge';

/** All that is known of an unlanded unit. It is saved after each stage, and a new journal goes on from it. */
export interface Work {
  /** Names this try at this task in step keys and conversations. Unlike the task's id, it never changes. */
  attempt: string;
  stage: Stage;
  change: Change;
  /** `change.base` holds predecessors' work that had not landed. */
  startedEarly: boolean;
  /** Times that the user revived it after a failure. */
  revivals: number;
  /** Writer turns finished. */
  turns: number;
  /** Send-backs that count against the limit. */
  rounds: number;
  /** Send-backs that other tasks' work caused. */
  freeRounds: number;
  writer: { role: WriterRole; conversation: string };
  /** For the integration fix, which has no task: the problems that it must mend. */
  purpose?: string[];
  /** Under a contract: the touchpoints' tests that fall to this coder. */
  touchpoints?: string[];
  /** In the integration fix under a contract: a file of the coder who wrote last. */
  lastMended?: string;
  red?: Red;
  testChanges: TestChange[];
  message?: string;
  /** What the next writer turn must address. */
  problems: Problem[];
  /** Tasks that the writer has just said it needs, and those that it has already waited for. */
  wants?: string[];
  alsoNeeds?: string[];
  /** Put to the user and not answered yet. */
  question?: string;
  answers: Answer[];
  checked?: Checked;
  /** In the proof loop, from the moment that the spec is frozen. */
  proof?: Proof;
  disputes?: Dispute[];
  /** It has had its turn at the database, which it keeps until it ends. */
  usedDatabase?: true;
  /** By the judge's name. */
  looks: Record<string, Look>;
}

/** Enough to go on in a writer's conversation and workspace. */
export type Author = Pick<Work, 'attempt' | 'writer' | 'touchpoints'>;

export const authorOf = (work: Work | undefined): Author | undefined =>
  work && { attempt: work.attempt, writer: work.writer, touchpoints: work.touchpoints };

/** A finding that blocked nothing, kept for the integration review and the user. */
export interface OpenFinding extends Finding {
  task: string;
  from: JudgingRole;
}

/** A serious finding of the second model that the first did not agree with. */
export interface Dispute extends Finding {
  /** The first model's side. */
  reply: string;
}

/** The integration reviewer's last look at the whole branch. */
export interface BranchLook extends Look {
  /** The tasks that the branch held. */
  tasks: string[];
  /** The open findings that it was shown, by `findingKey`. */
  shown: string[];
}

export const findingKey = ({ task, evidence, message }: OpenFinding): string => `${task} ${evidence} ${message}`;

/** The owner of a unit's writer workspace. */
export const workspaceOwner = (task: string, { attempt }: Pick<Work, 'attempt'>): string => `${task}/${attempt}`;
