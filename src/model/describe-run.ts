import { confidence } from './confidence.ts';
import type { RunRecord, UnitRecord } from './fold.ts';
import type { GateResult } from './gates.ts';
import { taskFolder } from './paths.ts';
import { INTEGRATION } from './plan.ts';
import type { RunStatus, Spend, SpendStatus, TaskStatus } from './status.ts';

/** Gates that every task owes. One that never ran is listed as skipped. */
const OWED_GATES = ['red', 'tests', 'integrity', 'spec-review', 'quality-review', 'merge'];

export interface Surroundings {
  /** Whether a process is working on the run now. */
  live: boolean;
  /** The full path of something in the run's folder. */
  locate(path: string): string;
}

export function describeRun(record: RunRecord, { live, locate }: Surroundings): RunStatus {
  const crashed = record.state === 'running' && !live;
  const state = crashed ? 'paused' : record.state;
  const describe = ({ id, title, partOf, spend }: UnitRecord): TaskStatus => {
    const unit = record.unit(id)!;
    return {
      id,
      title,
      partOf,
      ...standing(unit, state === 'running'),
      restore: unit.settled?.state === 'landed' ? undefined : unit.restore,
      dependsOn: unit.needs,
      rounds: unit.work?.rounds ?? 0,
      evidence: locate(unit.evidence?.folder ?? taskFolder(unit.id)),
      transcripts: locate(taskFolder(unit.id)),
      gates: gatesOf(unit, unit.settled !== undefined),
      failedFirst: (unit.gates.get('red')?.result === 'pass' && unit.work?.red?.tests) || [],
      ...describeSpend(spend),
    };
  };
  const tasks = [...record.tasks.values()];
  const landed = tasks.filter((unit) => unit.settled?.state === 'landed');
  const onBranch = [...landed, record.integration];
  const run = {
    ...record.heading,
    state,
    reason: crashed ? 'The run was cut short. The same command carries on.' : record.reason,
    commits: record.commits,
    ...describeSpend(record.spend),
    flags: record.flags,
    elapsedMs: record.elapsedMs,
    stageMs: record.accounts.stageMs,
    wasted: record.accounts.wasted,
    baseline: record.baseline,
    manualSteps: record.manualSteps,
    tasks: tasks.map(describe),
    integration: describe(record.integration),
    findings: onBranch.flatMap((unit) => [...unit.findings.values()]),
    disputes: onBranch.flatMap(({ id, disputes }) => disputes.map((dispute) => ({ ...dispute, task: id }))),
    byRole: Object.fromEntries(Object.entries(record.byRole).map(([role, spend]) => [role, describeSpend(spend)])),
  };
  return { ...run, ...confidence(run) };
}

export const describeSpend = (spend: Spend): SpendStatus =>
  spend.turns > 0 && spend.unpricedTurns === spend.turns ? { ...spend, costUsd: null } : spend;

type Standing = Pick<TaskStatus, 'state' | 'stage' | 'commit' | 'reason' | 'ref' | 'leftOut'>;

function standing({ settled, question, work }: UnitRecord, running: boolean): Standing {
  switch (settled?.state) {
    case 'landed':
      return { state: 'landed', commit: settled.change.head === settled.change.base ? undefined : settled.change.head };
    case 'done':
      return { state: 'skipped', reason: 'Already ticked in the plan.' };
    case 'manual':
      return { state: 'skipped', reason: `Left to you: ${settled.reason}` };
    case 'skipped':
      return { state: 'skipped', reason: settled.reason, ref: settled.ref, leftOut: settled.excused };
    case 'failed':
      return { state: settled.state, reason: settled.reason, ref: settled.ref };
    case undefined:
      if (question !== undefined) return { state: 'waiting', stage: work?.stage, reason: question };
      return { state: work && running ? 'running' : 'pending', stage: work?.stage };
  }
}

export function gatesOf({ id, gates, work }: UnitRecord, ended: boolean): GateResult[] {
  // Where a spec was frozen, the verifier stands in for the spec reviewer.
  const names = OWED_GATES.map((name) => (name === 'spec-review' && work?.proof ? 'verifier' : name));
  const owed = ended && id !== INTEGRATION ? names.filter((name) => !gates.has(name)) : [];
  return [...gates.values(), ...owed.map((name): GateResult => ({ name, result: 'skipped', detail: 'Did not run.' }))];
}

/** The gates of a `review`, which merges nothing. */
export const reviewedGates = ({ tasks }: RunStatus): GateResult[] =>
  tasks.flatMap(({ gates }) => gates).filter(({ name }) => name !== 'merge');

export const isReview = ({ invocation }: Pick<RunStatus, 'invocation'>): boolean => invocation?.[0] === 'review';
