import type { GateResult } from './gates.ts';
import type { TestChange } from './reports.ts';
import type { Change, Dispute, OpenFinding } from './work.ts';

/** A file may be a folder or a glob. Tables are in lower case. */
export interface Holdings {
  files: string[];
  tables: string[];
}

/** What a change may not touch, and what is its own in spite of that. */
export interface Bounds {
  owned: Holdings;
  forbidden: Holdings;
}

/** One part of a plan that `handoff` has cut. */
export interface Lane extends Bounds {
  name: string;
  /** Goes before each commit's subject. */
  prefix: string;
  /** The tasks of earlier parts, whose commits must be there before this part runs. */
  after: string[];
}

/** Commits that exist already, and stand in for a task's RED and GREEN turns. */
export interface InHand {
  change: Change;
  message: string;
  /** The tasks of the source plan that it says it carries out. */
  tasks: { id: string; title: string }[];
}

/** What a run in this repository recorded when it landed a commit. */
export interface Proof {
  gates: GateResult[];
  testChanges: TestChange[];
  findings: OpenFinding[];
  disputes?: Dispute[] | undefined;
}

/** Work in hand as the workflow gets it: without the plan's ticks, and with its proof if it has one. */
export type Delivery = Pick<InHand, 'change' | 'message'> & { proof?: Proof | undefined };
