import type { GateResult } from './gates.ts';
import type { RunStatus, TaskStatus } from './status.ts';

/** A score under this is flagged. */
export const CONFIDENT = 70;

export interface ConfidencePart {
  name: 'tests' | 'reviews' | 'lint' | 'smoke' | 'cross-model' | 'data' | 'disputes' | 'unfinished';
  points: number;
  /** Zero for a part that can only take points away. */
  most: number;
  /** What would raise it. Absent at full marks. */
  raise?: string;
}

export type Confidence = Pick<RunStatus, 'confidence' | 'confidenceFlagged' | 'confidenceBreakdown'>;
type Evidence = Pick<RunStatus, 'state' | 'baseline' | 'tasks' | 'integration' | 'disputes'>;

/** The share of the tests' points left to a pass that proves less than it might. */
const WEAK_PASS = 0.8;
const INTEGRATION_SHARE = 0.25;
const DATA_GAP = 20;
const PER_DISPUTE = 5;
const DISPUTES_COUNTED = 6;

/** A score out of 100, from the gates on record and nothing else. The parts add up to it. */
export function confidence(run: Evidence): Confidence {
  const fix = run.integration.commit === undefined ? [] : [run.integration];
  const landed = [...run.tasks.filter(({ state, partOf }) => state === 'landed' && !partOf), ...fix];
  // With nothing landed there is no evidence to break down.
  const earned =
    landed.length > 0 ? [tests(landed), reviews(landed, run.integration), ...extras(landed, run.baseline)] : [];
  const parts = [...earned, ...data(landed), ...disputes(run.disputes.length)];
  parts.push(...unfinished(run, Math.max(0, total(parts))));
  const score = Math.max(0, total(parts));
  return { confidence: score, confidenceFlagged: score < CONFIDENT, confidenceBreakdown: parts };
}

const total = (parts: ConfidencePart[]): number => parts.reduce((sum, { points }) => sum + points, 0);
const mean = (shares: number[]): number => shares.reduce((sum, share) => sum + share, 0) / (shares.length || 1);
const passShare = (gates: GateResult[]): number => mean(gates.map(({ result }) => Number(result === 'pass')));
const gatesNamed = (units: TaskStatus[], ...names: string[]): GateResult[] =>
  units.flatMap(({ gates }) => gates.filter(({ name }) => names.includes(name)));

/** Rounded down, so that one gap among many tasks still shows. */
function part(name: ConfidencePart['name'], most: number, share: number, raise: string): ConfidencePart {
  const points = Math.floor(most * share + 1e-9);
  return points < most ? { name, points, most, raise } : { name, points, most };
}

function tests(landed: TaskStatus[]): ConfidencePart {
  const weaknesses = landed.map(weaknessOf);
  const shares = landed.map((unit, at) => passShare(gatesNamed([unit], 'tests')) * (weaknesses[at] ? WEAK_PASS : 1));
  const raise = [...new Set(weaknesses.filter(Boolean))].join(' ');
  return part('tests', 45, mean(shares), raise);
}

function weaknessOf(unit: TaskStatus): string | undefined {
  const [suite] = gatesNamed([unit], 'tests');
  const proofs = gatesNamed([unit], 'red', 'integrity').map(({ result }) => result);
  if (suite?.result !== 'pass') return 'Give the project tests, and a command that runs them.';
  if (suite.detail !== undefined) return 'Mend the tests whose failure was accepted.';
  if (unit.gates.some(({ flaky }) => flaky?.length)) return 'Mend the flaky tests.';
  if (proofs.includes('inconclusive')) return 'Have the test command report each test: see "report" in greenlit.yaml.';
  // A task that only verifies has nothing that could fail first.
  if (proofs.includes('skipped') && unit.commit) return 'Cover the work that landed with no failing test first.';
  return undefined;
}

function reviews(landed: TaskStatus[], integration: TaskStatus): ConfidencePart {
  const ofTasks = passShare(gatesNamed(landed, 'spec-review', 'verifier', 'quality-review'));
  const share = ofTasks * (1 - INTEGRATION_SHARE) + (integration.state === 'landed' ? INTEGRATION_SHARE : 0);
  return part('reviews', 40, share, "Have each task's reviews, and the integration review, pass.");
}

/** Evidence that a project may well do without, so that lacking all of it still leaves a high score. */
function extras(landed: TaskStatus[], baseline: GateResult[]): ConfidencePart[] {
  const commands = baseline.map(({ name }) => name).filter((name) => name !== 'tests' && name !== 'smoke');
  const [lint, smoke, cross] = [commands, ['smoke'], ['cross-review']].map((names) => gatesNamed(landed, ...names));
  // A review that left a dispute was still given. The dispute has its own price.
  const crossShare = mean(cross!.map(({ result }) => Number(result !== 'skipped')));
  const hasSmoke = baseline.some(({ name }) => name === 'smoke');
  return [
    part(
      'lint',
      5,
      passShare(lint!),
      commands.length > 0 ? `Have these pass: ${commands.join(', ')}.` : 'Add a lint, type-check or build command.',
    ),
    part('smoke', 5, passShare(smoke!), hasSmoke ? 'Have smoke_test.sh pass.' : 'Add a smoke_test.sh.'),
    part(
      'cross-model',
      5,
      crossShare,
      cross!.length > 0
        ? 'Mend what made the cross-model review skip.'
        : 'Name a second agent as roles.cross-reviewer in greenlit.yaml.',
    ),
  ];
}

function data(landed: TaskStatus[]): ConfidencePart[] {
  const gates = gatesNamed(landed, 'data').filter(({ result }) => result !== 'skipped');
  if (gates.length === 0) return [];
  const { points, raise } = part('data', DATA_GAP, passShare(gates), 'Fill the gaps in VERIFICATION.md.');
  return [{ name: 'data', points: points - DATA_GAP, most: 0, raise }];
}

function disputes(open: number): ConfidencePart[] {
  const points = -PER_DISPUTE * Math.min(open, DISPUTES_COUNTED);
  return open > 0
    ? [{ name: 'disputes', points, most: 0, raise: 'Decide the disputed findings before you merge.' }]
    : [];
}

/** No evidence outweighs a failed gate, or stands for work that has not landed. */
function unfinished({ state, tasks, integration }: Evidence, score: number): ConfidencePart[] {
  const units = [...tasks, integration];
  const failed = units.some((unit) => unit.state === 'failed' || unit.gates.some(({ result }) => result === 'fail'));
  if (state === 'passed' && !failed && !tasks.some(({ leftOut }) => leftOut)) return [];
  // Tasks that were ticked already, or left to the user, are skipped and owe nothing.
  const owed = tasks.filter((task) => task.state !== 'skipped' || task.leftOut || task.gates.length > 0);
  const share = mean(owed.map((task) => Number(task.state === 'landed')));
  const points = Math.min(CONFIDENT - 1, Math.floor(score * share)) - score;
  return [{ name: 'unfinished', points, most: 0, raise: failed ? 'Mend what failed.' : 'Finish the plan.' }];
}
