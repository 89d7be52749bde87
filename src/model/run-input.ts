import type { Config } from './config.ts';
import type { Delivery } from './lanes.ts';
import type { Answer, Author, BranchLook, Change, OpenFinding, Work } from './work.ts';

/** How a unit ended. A landing that changed nothing has the same base and head. */
export type Settlement =
  | { state: 'landed'; change: Change }
  | { state: 'failed'; reason: string; ref?: string }
  /** `excused`: the plan or the user left it out, so the run can pass without it. */
  | { state: 'skipped'; reason: string; ref?: string; excused?: true }
  /** Ticked in the plan before the run. */
  | { state: 'done' }
  /** Left to the user. */
  | { state: 'manual'; reason: string };

/** Nothing is left for the run to do, and tasks that need it may go ahead. */
export const isFinished = (settled: Settlement | undefined): boolean =>
  settled?.state === 'landed' || settled?.state === 'done' || settled?.state === 'manual';

export interface UnitInput {
  id: string;
  needs: string[];
  settled?: Settlement;
  /** Saved by an earlier journal. */
  work?: Work;
  delivery?: Delivery;
  /** Who wrote it, if it landed in an earlier journal. */
  author?: Author;
}

/** All that the workflow is told. It is pinned for the life of a journal. */
export interface RunInput {
  /** Unique to this journal. */
  nonce: string;
  /** The commit that the run started from, and the branch's tip now. */
  base: string;
  tip: string;
  profile: Config['profile'];
  strictness: Config['strictness'];
  /** The names of the reviewers that the config adds. */
  addedReviewers: string[];
  /** Whether there is a smoke test, and an agent for pre-flight. */
  smoke: boolean;
  preFlightAgent: boolean;
  /** Whether the user has named an agent for cross-model review. */
  crossReviewer: boolean;
  judgeOnly?: true;
  /** Whether the config names a database, and the units that are tagged as touching one. */
  database: boolean;
  databaseTasks: string[];
  jobs: number;
  rounds: number;
  /** In plan order. */
  tasks: UnitInput[];
  /** Present when the planner is to check the order. It holds the user's answer to its questions, once there is one. */
  planner?: { answer?: Answer };
  findings: OpenFinding[];
  integration: { look?: BranchLook; work?: Work; settled?: Settlement };
}
