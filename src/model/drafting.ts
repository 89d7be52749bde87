import type { TaskFile } from './plan.ts';
import type { Finding } from './reports.ts';

/** Something that a role says is so. On plane C, its evidence is the risk of being wrong. */
export interface Claim extends Pick<Finding, 'plane' | 'evidence'> {
  text: string;
}

export interface ExplorerReport {
  claims: Claim[];
  /** What only a source outside the repository can answer. */
  questions: string[];
}

export interface ResearcherReport {
  /** `question` counts from 1. */
  answers: (Claim & { question: number })[];
}

/** It is open while it is on plane C. */
export interface Assumption extends Claim {
  id: string;
}

export interface DraftedTask {
  id: string;
  title: string;
  description: string;
  files: TaskFile[];
  dependsOn: string[];
  behaviours: string[];
}

/** A plan as the planner reports it. */
export interface DraftedPlan {
  title: string;
  approach: string;
  tasks: DraftedTask[];
  /** Each with the tasks that rest on it. */
  assumptions: (Assumption & { tasks: string[] })[];
  tradeOffs: string[];
  risks: string[];
}

/** The label that makes pre-flight hold a task. */
export const OPEN_ASSUMPTION = 'Open assumption';
