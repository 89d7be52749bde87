import type { Accounts } from './accounts.ts';
import type { ConfidencePart } from './confidence.ts';
import type { ManualStep, RunState } from './events.ts';
import type { GateResult } from './gates.ts';
import type { Finding, NamedTest } from './reports.ts';
import type { Role } from './roles.ts';
import type { Change, Dispute, OpenFinding, Stage } from './work.ts';

export interface Spend {
  /** The sum of the costs that agents reported. */
  costUsd: number;
  inputTokens: number;
  outputTokens: number;
  turns: number;
  /** Turns whose agent reported no cost. While there are any, `costUsd` is only a lower bound. */
  unpricedTurns: number;
}

/** The cost is null when turns were taken and none reported one: unknown is not zero. */
export type SpendStatus = Omit<Spend, 'costUsd'> & { costUsd: number | null };

export interface TaskStatus extends SpendStatus {
  id: string;
  title: string;
  state: 'pending' | 'running' | 'waiting' | 'landed' | 'failed' | 'skipped';
  /** The first task of the unit that this one lands in, when that is another. */
  partOf?: string;
  dependsOn: string[];
  stage?: Stage;
  rounds: number;
  /** Absent when the task landed with nothing to change. */
  commit?: string;
  /** Why it failed, waits or was skipped. */
  reason?: string;
  /** Skipped because of `--skip` or `--only`. */
  leftOut?: true;
  /** Where its unlanded work is kept. */
  ref?: string;
  /** For an unlanded task that has changed the database: the command that puts it back. */
  restore?: string;
  /** The folder of its evidence bundle. Until it has one, the same as `transcripts`. */
  evidence: string;
  /** The folder of its prompts and transcripts. */
  transcripts: string;
  gates: GateResult[];
  /** The tests that the engine saw fail before the code was written. */
  failedFirst: NamedTest[];
}

/** What `clean` did. */
export interface Cleaned {
  /** `holds` names what exists only in that run. */
  runs: { name: string; removed: boolean; live: boolean; holds: string[] }[];
  workspaces: { removed: number; kept: number };
}

export interface RunStatus extends SpendStatus {
  name: string;
  title: string;
  plan: string;
  /** The command that carries it on, when that is not `run <plan>`. */
  invocation?: string[];
  /** The flags that its latest `run` command had, as typed. */
  flags: string[];
  state: RunState;
  /** Why it paused or failed. */
  reason?: string;
  branch: string;
  base: string;
  /** Commits on the branch. */
  commits: number;
  baseline: GateResult[];
  tasks: TaskStatus[];
  /** The review of the whole branch, and the fix for what it found. */
  integration: TaskStatus;
  /** Findings on landed work that blocked nothing. Those of plane C are unproved risks. */
  findings: OpenFinding[];
  /** Findings on landed work that the two models disagree about. */
  disputes: (Dispute & { task: string })[];
  /** Out of 100. */
  confidence: number;
  confidenceFlagged: boolean;
  confidenceBreakdown: ConfidencePart[];
  /** What the plan leaves to the user. */
  manualSteps: ManualStep[];
  byRole: Partial<Record<Role, SpendStatus>>;
  /** Time spent running, pauses left out. */
  elapsedMs: number;
  stageMs: Accounts['stageMs'];
  wasted: Accounts['wasted'];
}

/** What `review` found. */
export interface ReviewStatus extends SpendStatus, Change, Pick<RunStatus, 'name' | 'state' | 'reason'> {
  gates: GateResult[];
  findings: (Finding & { from: Role })[];
  disputes: Dispute[];
  /** Paths with changes that were not reviewed. */
  uncommitted: string[];
}
