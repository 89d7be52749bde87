import type { Database } from '../data/database.ts';
import type { Verification } from '../data/verification/files.ts';
import type { Gates } from '../gates/index.ts';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import type { Contract } from '../model/contract.ts';
import type { RunEvent } from '../model/events.ts';
import type { RunRecord } from '../model/fold.ts';
import type { Plan, Unit } from '../model/plan.ts';
import type { Ticker } from '../plans/tick.ts';
import type { Background } from '../roles/prompt.ts';
import type { Mask } from '../secrets/mask.ts';
import type { WorkspacePool } from '../workspaces/pool.ts';
import type { Turns } from './turns.ts';

/** What steps keep outside the workflow's history. It outlives a crash and a new journal. */
export interface Ledger {
  note(event: RunEvent): void;
  recall<Value>(key: string): Value | undefined;
  /** The event is recorded with the value, or not at all. */
  remember(key: string, value: unknown, event?: RunEvent): void;
}

export interface StepContext {
  /** The run's name and branch. */
  name: string;
  branch: string;
  /** The commit that the run started from. */
  start: string;
  /** The plan's units by id, and the id of each task's unit. */
  tasks: Map<string, Unit>;
  unitOf: Map<string, string>;
  plan: Plan;
  /** From the repository's root, or absolute. */
  planPath: string;
  suppliedContract?: Contract | undefined;
  ticker: Ticker;
  config: Config;
  /** The variables that have a value, in the environment or in a copied file. */
  variables: Set<string>;
  /** Absent when the config names none. */
  database: Database | undefined;
  databaseTasks: string[];
  verification: Verification | undefined;
  background: Background;
  repository: Repository;
  store: Store;
  pool: WorkspacePool;
  gates: Gates;
  turns: Turns;
  ledger: Ledger;
  /** The run's events so far, folded. */
  record: RunRecord;
  mask: Mask;
  /** The run's folder. */
  folder: string;
}
