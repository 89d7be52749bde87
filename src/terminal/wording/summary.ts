import type { ManualStep } from '../../model/events.ts';
import type { GateResult } from '../../model/gates.ts';
import { INTEGRATION } from '../../model/plan.ts';
import { isReview, reviewedGates } from '../../model/describe-run.ts';
import type { RunStatus, TaskStatus } from '../../model/status.ts';
import type { OpenFinding, Stage } from '../../model/work.ts';
import type { Line } from '../screen.ts';
import { confidenceLines, disputeLines } from './confidence.ts';
import { gateLines } from './lanes.ts';
import { brief, clock, command, cost, count, indent, section, shortCommit, table, toned } from './phrases.ts';
import { isUnproved, unitId, unitName } from './phrases.ts';

const HEADLINE_TONES = { passed: 'good', failed: 'bad', paused: 'caution', running: 'strong' } as const;
const RESTORE = '    To put the database back as it was before this task, losing every change made since:';
export const STAGES: Record<Stage, string> = {
  'pre-flight': 'in pre-flight',
  spec: 'freezing its spec',
  red: 'writing tests',
  'red-check': 'checking that its tests fail',
  green: 'writing code',
  check: 'running the tests',
  evidence: 'packing evidence',
  review: 'in review',
  fix: 'fixing',
  merge: 'in the merge queue',
};

export function summary(run: RunStatus): Line[] {
  const { integration } = run;
  const headline = toned(HEADLINE_TONES[run.state], `${brief(run.title)}: ${run.state}`);
  if (isReview(run))
    return [headline, ...section('Gates', reviewedGates(run).flatMap(gateLines)), '', `Cost: ${cost(run)}`];
  const begun = integration.state !== 'pending' || integration.stage;
  const units = begun && integration.state !== 'skipped' ? [...run.tasks, integration] : run.tasks;
  const landed = units.filter((unit) => unit.state === 'landed');
  const isRisk = (finding: OpenFinding): boolean => finding.plane === 'C';
  const leftOut = run.tasks.filter((task) => task.leftOut).length;
  const tally = `${run.tasks.filter((task) => task.state === 'landed').length} of ${count(run.tasks.length, 'task')}`;
  return [
    toned(HEADLINE_TONES[run.state], `${brief(run.title)}: ${run.state}, ${tally} landed`),
    ...(run.reason ? [run.reason] : []),
    ...(leftOut > 0
      ? [toned('caution', `The plan is not finished: this run left out ${count(leftOut, 'task')}.`)]
      : []),
    ...section(`Landed on ${run.branch}`, table(landed.map(landedRow))),
    ...section('Not landed', units.filter((unit) => unit.state !== 'landed').flatMap(unlanded)),
    ...disputeLines(run),
    ...section('Risks that a reviewer named and could not prove', run.findings.filter(isRisk).map(findingLine)),
    ...section('Findings that blocked nothing', run.findings.filter((each) => !isRisk(each)).map(findingLine)),
    ...section('Flaky tests', flakyTests(units)),
    ...section('Gates that were skipped or inconclusive', unprovedGates(landed)),
    ...section('Left for you to do', run.manualSteps.map(manualLine)),
    ...confidenceLines(run),
    '',
    `Cost: ${cost(run)}`,
    `Time: ${clock(run.elapsedMs)}`,
    ...units.filter((unit) => unit.state === 'waiting' && !unit.partOf).flatMap((unit) => openQuestion(unit, run)),
  ];
}

export function nextSteps(run: RunStatus, plan: string): Line[] {
  const again = [...(run.invocation ?? ['run', plan]), ...run.flags];
  const failed = [...run.tasks, run.integration]
    .filter((unit) => unit.state === 'failed' && !unit.partOf)
    .map(({ id }) => unitId(id));
  const retry = isReview(run) ? [] : ['--retry', failed.join(',')];
  const partial = run.tasks.some((task) => task.leftOut);
  const merge = run.state === 'passed' && !partial ? 'To merge' : 'To merge the part that landed';
  if (run.state === 'running') return section('To follow it', [about(run, 'logs', '--follow')]);
  return [
    ...section('To see what went wrong', failed[0] ? [about(run, 'logs', failed[0])] : []),
    ...(run.state === 'paused' ? section('To carry on', [command('greenlit', ...again)]) : []),
    ...(run.state === 'failed' && failed.length > 0
      ? section('To try again', [command('greenlit', ...again, ...retry)])
      : []),
    ...(run.state === 'passed' && partial
      ? section('To run the rest', [command('greenlit', ...unselected(again))])
      : []),
    ...(run.commits > 0 && run.state !== 'paused' ? section(merge, [command('git', 'merge', run.branch)]) : []),
  ];
}

const unselected = (words: string[]): string[] =>
  words.filter((word, at) => ![word, words[at - 1]].some((flag) => flag === '--only' || flag === '--skip'));

/** Names the run, because another may be the latest by the time that the command is typed. */
const about = (run: RunStatus, ...words: string[]): Line => command('greenlit', ...words, '--run', run.name);

function landedRow({ id, title, commit, rounds }: TaskStatus): string[] {
  const note = rounds > 0 ? ` (sent back ${count(rounds, 'time')})` : '';
  return [unitName(id), commit ? shortCommit(commit) : 'no change', brief(title) + note];
}

function unlanded({ id, title, partOf, state, stage, reason, ref, restore }: TaskStatus): Line[] {
  const standing = stage && state === 'running' ? STAGES[stage] : stage && state === 'pending' ? 'part done' : state;
  const line = `  ${unitName(id)}  ${standing}${id === INTEGRATION ? '' : `  ${brief(title)}`}`;
  if (partOf) return [`${line} (with task ${partOf})`];
  return [
    state === 'failed' ? toned('bad', line) : line,
    ...(reason && state !== 'waiting' ? [indent(reason, 4)] : []),
    ...(ref ? [`    Its work is kept at ${ref}`] : []),
    ...(restore && state !== 'running' ? [RESTORE, toned('command', `      ${restore}`)] : []),
  ];
}

const manualLine = ({ task, text }: ManualStep): Line => `  ${task ? `${unitName(task)}: ` : ''}${brief(text)}`;

const findingLine = ({ task, severity, message, evidence }: OpenFinding): Line =>
  `  ${indent(`${unitName(task)}, ${severity}: ${message} (${evidence})`, 4).trimStart()}`;

const flakyTests = (units: TaskStatus[]): Line[] =>
  [...new Set(units.flatMap(({ gates }) => gates.flatMap(({ flaky = [] }) => flaky)))].map(
    (test) => `  ${brief(test)}`,
  );

/** Tasks that share a gate and a reason share a line. */
function unprovedGates(landed: TaskStatus[]): Line[] {
  const describe = ({ name, result, detail }: GateResult): string =>
    `${name} ${result}${detail ? `: ${brief(detail)}` : ''}`;
  const owners = new Map<string, string[]>();
  for (const { id, gates } of landed) {
    for (const gate of gates.filter((each) => isUnproved(each))) {
      const key = describe(gate);
      if (!owners.has(key)) owners.set(key, []);
      owners.get(key)!.push(unitName(id));
    }
  }
  return [...owners].map(([gate, names]) => `  ${gate} (${names.join(', ')})`);
}

const openQuestion = ({ id, reason = '' }: TaskStatus, run: RunStatus): Line[] => [
  ...question(id, reason),
  ...section('To answer', [about(run, 'answer', unitId(id), 'your answer')]),
];

export const question = (id: string, text: string): Line[] =>
  section(`Question from ${unitName(id)}`, [indent(text, 2)]);

export const ANSWER_PROMPT = 'Your answer (Enter leaves it for later): ';
export const STOPPING = 'Stopping. Finished work is kept.';

export const answerTaken = (live: boolean, again: string[]): Line[] =>
  live
    ? ['The run has your answer.']
    : ['Your answer is saved.', ...section('To carry on', [command('greenlit', ...again)])];
