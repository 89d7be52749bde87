import type { AgentFault, Usage } from './agent.ts';
import type { KeptBundle } from './evidence.ts';
import type { GateResult } from './gates.ts';
import type { Need } from './plan.ts';
import type { ReviewReport } from './reports.ts';
import type { JudgingRole, Phase, Role } from './roles.ts';
import type { Settlement } from './run-input.ts';
import type { Reordering } from './steps.ts';
import type { Answer, BranchLook, OpenFinding, Problem, Work } from './work.ts';

export interface PlannedTask {
  id: string;
  title: string;
  needs: Need[];
  /** The task whose unit this one lands in, when that is another. */
  partOf?: string;
  /** The id that this task had in the journal before, when its history carries over. */
  was?: string;
  settled?: Settlement;
  work?: Work;
}

/** Something in the plan that a run never carries out. */
export interface ManualStep {
  task?: string;
  text: string;
}

export type RunState = 'running' | 'paused' | 'passed' | 'failed';

/** `task` is a task's id or INTEGRATION. A `log` is relative to the run's folder. */
export type RunEvent =
  /** Opens each journal. */
  | {
      type: 'planned';
      name: string;
      plan: string;
      invocation?: string[];
      title: string;
      branch: string;
      base: string;
      tip?: string;
      tasks: PlannedTask[];
      manualSteps: ManualStep[];
    }
  /** Opens each `run` command. */
  | { type: 'started'; flags: string[] }
  | { type: 'notice'; message: string; task?: string }
  | { type: 'baseline'; gates: GateResult[] }
  /** A unit enters the stage that `work` names. */
  | { type: 'work'; task: string; work: Work }
  | { type: 'gate'; task: string; gate: GateResult }
  | { type: 'reviewed'; task: string; role: JudgingRole; commit: string; report: ReviewReport; open: OpenFinding[] }
  | { type: 'sent-back'; task: string; round: number; free: boolean; problems: Problem[] }
  | ({ type: 'reordered' } & Reordering)
  /** `restore` is the command that puts the database back as it was before the task. */
  | { type: 'backed-up'; task: string; restore: string }
  | { type: 'plan-answered'; answer: Answer }
  | { type: 'asked'; task: string; question: string }
  /** With no answer, the question is withdrawn. */
  | { type: 'answered'; task: string; answer?: string }
  | { type: 'settled'; task: string; settlement: Settlement }
  | { type: 'evidence'; task: string; bundle: KeptBundle }
  | { type: 'branch-reviewed'; look: BranchLook }
  | { type: 'turn-started'; task: string; turn: string; role: Role; phase?: Phase; agent: string; log: string }
  | { type: 'turn-ended'; task: string; turn: string; role: Role; usage?: Usage; fault?: AgentFault }
  | { type: 'ended'; state: Exclude<RunState, 'running'>; reason?: string };

/** An event as the journal holds it. `at` is in milliseconds since the epoch. */
export type Recorded = RunEvent & { seq: number; at: number };
